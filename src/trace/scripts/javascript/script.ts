import type { ScriptTracer } from "../entry.ts";

export const traceJavaScript: (call: import("../../call.ts").Call, _e: unknown, _p?: boolean) => ReturnType<ScriptTracer> = (call) => call.unknown("unsupported-syntax", "the script is not read");
