import picomatch from "picomatch/posix";
import type { NameFilter } from "../../catalog/entry.ts";
import { MATCHES_NO_TEST } from "../../catalog/common-switches.ts";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import type { Call } from "../call.ts";
import type { Loss } from "../fate.ts";

type TestNames = Omit<NameFilter, "by">;

const decoder = new TextDecoder();

/** The plain names in `^TestA$` or `(a|b)`; undefined for any other pattern. */
function plainNames(pattern: string): string[] | undefined {
  const choices = pattern.replace(/^\^?\((.*)\)\$?$/, "$1").split("|");
  const names = choices.map((choice) => choice.replace(/^\^|\$$/g, ""));
  return names.every((name) => /^[a-z_]\w{2,}$/i.test(name)) ? names : undefined;
}

function isWrittenNowhere(repo: Repo, names: readonly string[], { files, composedBy = [] }: TestNames): boolean {
  const named = new RegExp(names.join("|"), "i");
  const holdsTests = picomatch([...files], { dot: true });
  let hasTests = false;
  for (const path of repo.files()) {
    if (named.test(path)) return false;
    if (!holdsTests(path)) continue;
    // Read past the repository's cache, which would keep every test file.
    const text = orUndefined(() => decoder.decode(repo.tree.read(path)));
    if (text === undefined || named.test(text) || composedBy.some((sign) => text.includes(sign))) return false;
    hasTests = true;
  }
  return hasTests;
}

/** Whether the tree proves that none of these patterns selects a test. */
export function matchesNoTest(call: Call, patterns: readonly string[], filter: TestNames): boolean {
  const names = patterns.map(plainNames);
  if (names.length === 0 || call.kind(".") !== "folder" || !names.every((list) => list !== undefined)) return false;
  const { repo } = call;
  return repo.remember(filter, names.join(), () => isWrittenNowhere(repo, names.flat(), filter));
}

/** The loss for a reader whose runner is given such a filter. */
export const noTestMatches = ({ at, program }: Call, filter: string): Loss => ({
  cause: "no-input",
  at,
  detail: `no test's name matches \`${filter}\`, and \`${program}\` passes with none run`,
  remedy: MATCHES_NO_TEST.remedy,
});
