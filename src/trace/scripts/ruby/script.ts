import type { ScriptTracer } from "../entry.ts";

export const traceRuby: (call: import("../../call.ts").Call, _e: unknown, _i: string[], _r: string[]) => ReturnType<ScriptTracer> = (call) => call.unknown("unsupported-syntax", "the script is not read");
