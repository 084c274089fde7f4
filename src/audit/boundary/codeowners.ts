import ignore from "ignore";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import { parentPath } from "../../repo/tree.ts";

const PLACES = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

export interface CodeOwners {
  readonly path: string;
  ownersOf(path: string): readonly string[];
}

/** Patterns are those of .gitignore, but that `dir/*` stops at one level. */
function matcher(pattern: string): (path: string) => boolean {
  let rules: ReturnType<typeof ignore> | undefined;
  const matches = (path: string): boolean =>
    (rules ??= ignore({ ignorecase: false, allowRelativePaths: true }).add(pattern)).ignores(path);
  if (pattern === "*") return () => true;
  return pattern.endsWith("/*") ? (path) => matches(path) && !matches(`${parentPath(path)}/`) : matches;
}

export function readCodeOwners(repo: Repo): CodeOwners | undefined {
  const path = PLACES.find((place) => repo.kind(place) === "file");
  if (path === undefined) return undefined;
  const rules = (orUndefined(() => repo.source(path))?.text.split("\n") ?? []).flatMap((line) => {
    const [pattern = "", ...owners] = line
      .replace(/(^|\s)#.*/, "")
      .trim()
      .split(/(?<!\\)\s+/);
    // GitHub skips a line with `!`, a character range or a malformed owner.
    const isValid = pattern !== "" && !/^!|[[\]]/.test(pattern) && owners.every((owner) => owner.includes("@"));
    return isValid ? { matches: matcher(pattern), owners } : [];
  });
  return {
    path,
    ownersOf: (file) =>
      repo.remember(readCodeOwners, file, () => rules.findLast(({ matches }) => matches(file))?.owners ?? []),
  };
}
