import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { InputError } from "./errors.ts";
import { gitEnvironment } from "./git-environment.ts";

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

class TooMuchOutput extends InputError {}

const RUNS_NOTHING = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];
/** Room for a million files. A few trees that hold each other many times would list without end. */
const MAX_LISTING_BYTES = 128 << 20;
const MAX_BATCH_BYTES = 32 << 20;

/**
 * Runs a read-only git command in a repository that may be a stranger's. A partial clone fetches missing objects
 * through whatever transport its configuration names, so every transport is refused. Replacement refs and grafts,
 * which give an id another content or other parents, are ignored.
 */
export function git(
  folder: string,
  args: readonly string[],
  input?: string | Buffer,
  { maxBytes = Infinity, env }: { maxBytes?: number; env?: NodeJS.ProcessEnv } = {},
): GitResult {
  const done = spawnSync("git", ["-C", resolve(folder), ...RUNS_NOTHING, ...args], {
    input,
    // Windows looks for a program in the working folder first, and that may be the stranger's.
    cwd: dirname(process.execPath),
    maxBuffer: maxBytes,
    env: {
      ...gitEnvironment(),
      ...env,
      GIT_ALLOW_PROTOCOL: "none",
      GIT_NO_LAZY_FETCH: "1",
      GIT_NO_REPLACE_OBJECTS: "1",
      GIT_GRAFT_FILE: "",
      GIT_OPTIONAL_LOCKS: "0",
    },
  });
  if (done.stdout?.length > maxBytes) throw new TooMuchOutput(`${folder}: git's answer is over ${maxBytes >> 20} MiB`);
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
  const listing = git(folder, ["ls-tree", "-r", "-z", commit], undefined, { maxBytes: MAX_LISTING_BYTES });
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
export function readBlobs(folder: string, ids: readonly string[], maxBytes?: number): Map<string, Buffer> {
  const { stdout } = git(folder, ["cat-file", "--batch"], `${ids.join("\n")}\n`, { maxBytes });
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

export const TOO_LARGE = Symbol("too large");

/** As `readBlobs`, without holding a huge object. Sizes cost a run of git, so they are asked only when there is much. */
export function readSmallBlobs(
  folder: string,
  ids: readonly string[],
  most: number,
): Map<string, Buffer | typeof TOO_LARGE> {
  try {
    const found = [...readBlobs(folder, ids, MAX_BATCH_BYTES)];
    return new Map(found.map(([id, content]) => [id, content.length > most ? TOO_LARGE : content]));
  } catch (error) {
    if (!(error instanceof TooMuchOutput)) throw error;
  }
  const sizes = git(folder, ["cat-file", "--batch-check=%(objectsize)"], `${ids.join("\n")}\n`)
    .stdout.toString()
    .split("\n");
  const large = new Set(ids.filter((_, index) => Number(sizes[index]) > most));
  const found = new Map<string, Buffer | typeof TOO_LARGE>(
    readBlobs(
      folder,
      ids.filter((id) => !large.has(id)),
    ),
  );
  for (const id of large) found.set(id, TOO_LARGE);
  return found;
}
