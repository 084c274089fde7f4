import { orUndefined, type Repo } from "../../repo/repo.ts";
import { parentPath } from "../../repo/tree.ts";
import type { Call } from "../call.ts";
import type { Loss } from "../fate.ts";
import { allOf, ignoring, mapChecks, skipping, type Trace } from "../trace.ts";

/** Reading every test of a large module would take longer than the rest of its audit. */
const MAX_LISTED = 2000;
const MAX_READ = 150;
const USUAL_HOME = /(^|\/)\w*(main|setup|suite|init|integration|e2e)_test\.go$/;

const TEST_MAIN = /^func TestMain\((\w+) \*testing\.M\) *\{(?:.*\}$|[^]*?^\})/m;
const COMMENTS_AND_TEXTS = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"/g;

/** Since Go 1.15 a `TestMain` that returns exits with the result of `m.Run`, so only an exit of its own can lose it. */
function faultIn(repo: Repo, path: string): Loss | undefined {
  // Read past the repository's cache, which would keep every test file.
  const bytes = orUndefined(() => repo.tree.read(path));
  const source = bytes && Buffer.from(bytes).includes("func TestMain(") ? repo.source(path) : undefined;
  const found = source && TEST_MAIN.exec(source.text);
  if (!found) return undefined;
  const [whole, m = ""] = found;
  const at = source.locate(found.index);
  const body = whole.slice(whole.indexOf("{")).replace(COMMENTS_AND_TEXTS, "");
  const remedy = `End \`TestMain\` with \`os.Exit(${m}.Run())\`.`;
  const uses = body.match(new RegExp(`\\b${m}\\b`, "g"))?.length ?? 0;
  if (uses === 0) return { cause: "task-not-run", at, detail: `\`TestMain\` never calls \`${m}.Run\``, remedy };
  const run = body.indexOf(`${m}.Run()`);
  if (uses > 1 || run < 0) return undefined;
  const isDiscarded = /(^|[{;\n])\s*(_ = )?$/.test(body.slice(0, run));
  const after = body.slice(run);
  const canFail = /\bos\.Exit\((?!0\))|\bpanic\(|\.(Fatal|Panic)/.test(after);
  const endsWithZero = /\bos\.Exit\(0\)\s*\}$/.test(after) || /\bdefer os\.Exit\(0\)/.test(body);
  if (
    !(isDiscarded
      ? endsWithZero || /\bos\.Exit\(\w+\)\s*\}$/.test(after)
      : endsWithZero && !canFail && !/\breturn\b/.test(after))
  )
    return undefined;
  return {
    cause: "status-dropped",
    at,
    detail: `\`TestMain\` exits without the status that \`${m}.Run\` returns`,
    remedy,
  };
}

/** The faults of the packages in a folder, and whether any other package there may have tests. */
function survey(repo: Repo, folder: string, isDeep: boolean): { faults: Loss[]; hasOthers: boolean } {
  const tests: string[] = [];
  let listed = 0;
  for (const path of repo.files(folder, isDeep ? undefined : 1)) {
    if (++listed > MAX_LISTED) break;
    if (path.endsWith("_test.go") && !/(^|\/)(testdata|vendor|[._][^/]*)\//.test(path.slice(folder.length)))
      tests.push(path);
  }
  const read = tests.length > MAX_READ ? tests.filter((path) => USUAL_HOME.test(path)) : tests;
  repo.tree.prefetch?.(read);
  const faults = read.flatMap((path) => faultIn(repo, path) ?? []);
  const broken = new Set(faults.map(({ at }) => parentPath(at.path)));
  return { faults, hasOthers: listed > MAX_LISTED || tests.some((path) => !broken.has(parentPath(path))) };
}

/** A run of `go test` on these packages, less the tests whose `TestMain` keeps them from failing. */
export function withTestMains(call: Call, packages: readonly string[], trace: Trace): Trace {
  if (!trace.checks.every(({ kind, fate }) => kind === "test" && fate.outcome === "gates") || trace.checks.length === 0)
    return trace;
  const { repo } = call;
  const surveys = (packages.length > 0 ? packages : ["."]).map((operand) => {
    const isDeep = operand.endsWith("/...");
    const folder = operand.startsWith(".") ? call.repoPath(isDeep ? operand.slice(0, -4) : operand) : undefined;
    if (folder === undefined) return { faults: [], hasOthers: true };
    return repo.remember(survey, `${isDeep} ${folder}`, () => survey(repo, folder, isDeep));
  });
  const parts = surveys
    .flatMap(({ faults }) => faults)
    .map((loss) => {
      const own = mapChecks(trace, (check) => ({ ...check, key: `${check.key}\0${loss.at.path}` }));
      return loss.cause === "task-not-run" ? skipping(own, loss) : ignoring(own, loss);
    });
  if (parts.length === 0) return trace;
  return allOf(surveys.some(({ hasOthers }) => hasOthers) ? [trace, ...parts] : parts);
}
