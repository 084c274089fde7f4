import { spawnSync } from "node:child_process";
import { InputError } from "./errors.ts";

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

/**
 * Runs a read-only git command in a repository that may be a stranger's. A partial clone fetches missing objects
 * through whatever transport its configuration names, so every transport is refused. Replacement refs and grafts,
 * which give an id another content or other parents, are ignored.
 */
export function git(folder: string, args: readonly string[], input?: string | Buffer): GitResult {
  const done = spawnSync("git", ["-C", folder, "-c", "core.fsmonitor=false", ...args], {
    input,
    maxBuffer: Infinity,
    env: {
      ...process.env,
      GIT_ALLOW_PROTOCOL: "none",
      GIT_NO_LAZY_FETCH: "1",
      GIT_NO_REPLACE_OBJECTS: "1",
      GIT_GRAFT_FILE: "",
      GIT_OPTIONAL_LOCKS: "0",
      LC_ALL: "C",
    },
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

export interface Blob {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
}

/** The files and links of a commit that lie below `folder`. */
export function listBlobs(folder: string, commit: string): Blob[] {
  const listing = git(folder, ["ls-tree", "-r", "-z", commit]);
  if (!listing.ok) throw new InputError(`${folder}: ${listing.stderr}`);
  const blobs: Blob[] = [];
  for (const row of listing.stdout.toString().split("\0")) {
    const tab = row.indexOf("\t");
    const [mode = "", type, id] = row.slice(0, tab).split(" ");
    if (type === "blob" && id) blobs.push({ path: row.slice(tab + 1), mode, id });
  }
  return blobs;
}

/** The content of each of these objects that the clone has. */
export function readBlobs(folder: string, ids: readonly string[]): Map<string, Buffer> {
  const { stdout } = git(folder, ["cat-file", "--batch"], `${ids.join("\n")}\n`);
  const contents = new Map<string, Buffer>();
  let offset = 0;
  for (const id of ids) {
    const headerEnd = stdout.indexOf("\n", offset);
    if (headerEnd < 0) break;
    const size = Number(stdout.toString("latin1", offset, headerEnd).split(" ")[2]);
    offset = headerEnd + 1;
    if (Number.isNaN(size)) continue;
    contents.set(id, stdout.subarray(offset, offset + size));
    offset += size + 1;
  }
  return contents;
}
