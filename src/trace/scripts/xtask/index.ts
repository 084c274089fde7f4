import type { Call } from "../../call.ts";
import type { Trace } from "../../trace.ts";

export function traceXtask(_call: Call): Trace | undefined {
  return undefined;
}
