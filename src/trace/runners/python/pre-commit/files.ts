import type { Data } from "../../../../repo/data.ts";
import type { Call } from "../../../call.ts";
import type { Loss } from "../../../fate.ts";
import { readPythonPattern } from "../pattern.ts";

/** A hook that has found no file among this many is taken to have some further on. */
const MAX_FILES_SEEN = 2000;

/** The folder that a pattern such as `^src/app/.*\.py$` keeps to. */
const anchoredFolder = (pattern: string): string | undefined =>
  pattern.includes("|") ? undefined : /^\^((?:[\w/-]|\\[./])+)\/(?![?*{])/.exec(pattern)?.[1]?.replaceAll("\\", "");

function missingFolder(call: Call, files: Data): Loss | undefined {
  const folder = anchoredFolder(files.text() ?? "");
  if (folder === undefined || call.kind(folder) !== undefined) return undefined;
  return {
    cause: "no-input",
    at: files.at,
    detail: `\`files\` keeps the hook to \`${folder}/\`, which does not exist`,
  };
}

function excludesAll(
  call: Call,
  includes: readonly Data[],
  excludes: readonly Data[],
  takes?: RegExp,
): Loss | undefined {
  const root = call.repoPath();
  const wanted = [takes ?? /^/, ...includes.map((files) => readPythonPattern(files.text() ?? ""))];
  const barred = excludes.map((exclude) => ({ exclude, pattern: readPythonPattern(exclude.text() ?? "") }));
  if (root === undefined || wanted.includes(undefined) || !barred.some(({ pattern }) => pattern)) return undefined;
  let culprit: Data | undefined;
  let seen = 0;
  for (const file of call.repo.files(root)) {
    if (++seen > MAX_FILES_SEEN) return undefined;
    const path = root === "" ? file : file.slice(root.length + 1);
    if (!wanted.every((pattern) => pattern?.test(path))) continue;
    culprit = barred.find(({ pattern }) => pattern?.test(path))?.exclude;
    if (!culprit) return undefined;
  }
  return (
    culprit && { cause: "no-input", at: culprit.at, detail: "`exclude` leaves out every file that the hook takes" }
  );
}

/**
 * Why the patterns leave a hook without files, if they do. A hook for a kind of file that the repository does not
 * have yet is sound, so only a folder that is gone and an `exclude` that covers everything count.
 */
export function whyNoFiles(call: Call, config: Data, hook: Data, takes: RegExp | undefined): Loss | undefined {
  const settings = (key: string): Data[] => [hook, config].flatMap((table) => table.get(key) ?? []);
  const includes = settings("files");
  const [stale] = includes.flatMap((files) => missingFolder(call, files) ?? []);
  return stale ?? excludesAll(call, includes, settings("exclude"), takes);
}
