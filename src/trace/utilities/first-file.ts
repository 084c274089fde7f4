import type { Call } from "../call.ts";
import { lost } from "../fate.ts";
import { allOf, type Trace } from "../trace.ts";

/** An interpreter's syntax check, such as `bash -n`, reads one script and takes any others as its arguments. */
export function checkFirstFile(call: Call, flag: string, files: readonly string[]): Trace {
  const spec = { tool: call.program, kind: "lint" } as const;
  const first = call.with({ argv: [call.program, flag, ...files.slice(0, 1)] }).check(spec);
  if (files.length < 2 && !files[0]?.includes("*")) return first;
  const detail = `\`${call.program} ${flag}\` reads only the first file, and takes the others as its arguments`;
  const fate = lost({ cause: "no-input", at: call.at, detail, remedy: "Run it once for each file." });
  return allOf([first, call.with({ argv: [...call.argv, "…"] }).check({ ...spec, fate })]);
}
