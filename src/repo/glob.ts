import picomatch from "picomatch/posix";
import { UnreadableFile } from "./errors.ts";

const MAX_STARS_IN_NAME = 5;
const MAX_CHOICES = 12;
const MAX_LENGTH = 4096;

const countIn = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** A glob becomes a regular expression, in which each wildcard and group multiplies the ways to fail. */
export const isTameGlob = (glob: string): boolean =>
  glob.length <= MAX_LENGTH &&
  countIn(glob, /\*+|[{(]/g) <= MAX_CHOICES &&
  !/[)\]]\{\d|\)\+(?!\()|[*+]\([^)]*[*+(]/.test(glob) &&
  glob.split("/").every((name) => countIn(name, /\*+|\+\(/g) <= MAX_STARS_IN_NAME);

/**
 * Matches paths against globs that a repository wrote.
 * @throws UnreadableFile if one could take hours on a name made for it.
 */
export function globMatcher(globs: readonly string[], options?: picomatch.PicomatchOptions): (path: string) => boolean {
  const wild = globs.find((glob) => !isTameGlob(glob));
  if (wild !== undefined) throw new UnreadableFile(wild.slice(0, 80), "the glob has too many wildcards to be matched");
  const matches = picomatch(globs.filter(Boolean), options);
  return (path) => matches(path);
}
