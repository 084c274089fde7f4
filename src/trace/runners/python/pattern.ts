import { isKnown } from "../../value.ts";

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** A repeated group, or many choice points in a row, can make a backtracking matcher run without end. */
function mayBacktrackLong(pattern: string): boolean {
  const bare = pattern.replace(/\\.|\[[^\]]*\]/g, "x").replaceAll("(?", "(");
  return /\)[*+{]/.test(bare) || count(bare, /[*+{]/g) > 4 || count(bare, /[?(]/g) > 10;
}

/** A Python regular expression from the repository. Undefined if it cannot be matched both faithfully and fast. */
export function readPythonPattern(written: string): RegExp | undefined {
  const [, flags = "", body = ""] = /^\s*(?:\(\?([ix]+)\))?([^]*)$/.exec(written) ?? [];
  const compact = flags.includes("x") ? body.replace(/(\\.|\[[^\]]*\])|\s+|#.*/g, "$1") : body;
  if (!isKnown(compact) || /\\[AZz]/.test(compact) || mayBacktrackLong(compact)) return undefined;
  try {
    return new RegExp(compact, flags.includes("i") ? "i" : "");
  } catch {
    return undefined;
  }
}
