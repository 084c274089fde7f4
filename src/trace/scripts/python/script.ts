import type { ScriptTracer } from "../entry.ts";

export const tracePython: ScriptTracer = (call) => call.unknown("unsupported-syntax", "the script is not read");
