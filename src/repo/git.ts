import { spawnSync } from "node:child_process";
import { InputError } from "./errors.ts";

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/**
 * Runs a read-only git command in a repository that may be a stranger's. A partial clone fetches missing objects
 * through whatever transport its configuration names, so every transport is refused.
 */
export function git(folder: string, args: readonly string[], input?: string): GitResult {
  const done = spawnSync("git", ["-C", folder, "-c", "core.fsmonitor=false", ...args], {
    input,
    maxBuffer: Infinity,
    env: { ...process.env, GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" },
  });
  if (done.error && done.status === null) throw new InputError(`git could not be started: ${done.error.message}`);
  return { ok: done.status === 0, stdout: done.stdout, stderr: done.stderr.toString().trim() };
}

export function resolveCommit(folder: string, revision: string): string {
  const result = git(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  if (result.ok) return result.stdout.toString().trim();
  const [cause] = result.stderr.replace(/^fatal: /, "").split("\n");
  throw new InputError(`${folder}: ${cause || `unknown revision "${revision}"; \`git fetch\` may bring it`}`);
}
