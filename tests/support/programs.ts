import { spawnSync } from "node:child_process";

const isInstalled = (program) => spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0;

/** Skips the running test, with the reason, if a program is absent. Under `.ci/run` that is a failure instead. */
export function requirePrograms(context, ...programs) {
  const missing = programs.filter((program) => !isInstalled(program));
  if (missing.length === 0) return;
  const reason = `needs ${missing.join(", ")} on PATH`;
  if (process.env.GROUNDWIRE_NO_SKIP) throw new Error(reason);
  context.skip(reason);
}
