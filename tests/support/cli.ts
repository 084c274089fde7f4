import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const PROJECT = join(import.meta.dirname, "..", "..");

/** Runs the built command. */
export function groundwire(...args) {
  const env = { ...process.env, NO_COLOR: "1" };
  return spawnSync(process.execPath, [join(PROJECT, "dist", "groundwire.cjs"), ...args], {
    cwd: PROJECT,
    encoding: "utf8",
    env,
    maxBuffer: Infinity,
  });
}
