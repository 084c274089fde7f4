import type { Call } from "../call.ts";
import { Unknown } from "../value.ts";

/** A path that carries its own content after this prefix, as the shell makes for `<(...)`. */
export const INLINE_FILE = "/dev/fd/";

/**
 * What a utility reads from a path, or from standard input for `-`. A file of the repository stays unknown although it
 * could be read: a test of it is a check precisely because a change can alter it.
 */
export function contentOf(call: Call, path: string): string {
  if (path === "-" || path === "/dev/stdin") return call.stdin?.text ?? Unknown.input;
  if (path === "/dev/null") return "";
  return path.startsWith(INLINE_FILE) ? path.slice(INLINE_FILE.length) : call.workspace.originOf(call.resolve(path));
}

export const inputOf = (call: Call, paths: readonly string[]): string =>
  (paths.length > 0 ? paths : ["-"]).map((path) => contentOf(call, path)).join("");
