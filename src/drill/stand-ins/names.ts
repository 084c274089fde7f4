import type { Audit } from "../../audit/index.ts";
import { TOOLS } from "../../catalog/index.ts";
import { baseName } from "../../repo/tree.ts";
import { READERS, withoutVersion } from "../../trace/dispatch.ts";
import { namesIn } from "../../trace/tools/index.ts";
import { isKnown } from "../../trace/value.ts";
import { utilityReaders } from "../../trace/utilities/index.ts";

/** Utilities that would reach out of the sandbox, need rights that it lacks, or only spend time. */
export const UNSETTLING = new Set(
  "curl wget git gh ssh scp sudo sleep systemctl service sysctl update-alternatives locale-gen ldconfig".split(" "),
);

/** These are a step's shell, or run a program of the repository whose own commands are what is drilled. */
const NEVER_REPLACED = /^(pwsh|powershell|cmd)$/;

/** Programs with rules of their own for a command that fails. Only the real one can show what becomes of it. */
export const RUNNERS = new Set(
  `make gmake just task go-task mise makers composer rake tox nox invoke inv hatch pdm poe pipenv pre-commit prek turbo nx
  lerna npm-run-all npm-run-all2 run-s run-p concurrently conc wireit npm pnpm yarn bun deno
  python python3 node ruby perl php tsx ts-node zx`.split(/\s+/),
);

const isUtility = (name: string): boolean => Object.hasOwn(utilityReaders, name);

/** Whether the program is a utility such as `grep`, `diff` or `jq`, which has a stand-in only where its answer is a check. */
export const isQuestioned = (name: string): boolean =>
  isUtility(name) && !UNSETTLING.has(name) && !/^(test|\[|(ba|da|z|k|a)?sh)$/.test(name);

const askedUtilities = ({ steps }: Audit): string[] =>
  steps.flatMap(({ sightings }) => sightings.map(({ check }) => check.tool)).filter(isQuestioned);

/** The programs that the audit has seen a check start, known or not. */
export const checkedPrograms = ({ steps }: Audit): string[] =>
  steps.flatMap(({ sightings }) =>
    sightings.flatMap(({ check }) => {
      const name = baseName(check.argv[0] ?? "");
      return isKnown(name) && /^\w[\w.+-]*$/.test(name) && !isUtility(name) && !NEVER_REPLACED.test(name) ? name : [];
    }),
  );

/** Every known program that the pipelines, or the files that they lead to, mention. */
export function standInNames(audit: Audit): Set<string> {
  const catalogued = TOOLS.flat().flatMap(({ commands }) => namesIn(commands).map((line) => line.replace(/ .*/, "")));
  const known = new Set([...catalogued, ...READERS.keys()]);
  const words = new Set<string>();
  for (const { text } of audit.repo.sourcesRead.values())
    for (const word of text.match(/\w[\w.+-]*/g) ?? []) words.add(word);
  const mentioned = [...words].filter(
    (word) => (known.has(word) || known.has(withoutVersion(word))) && !isUtility(withoutVersion(word)),
  );
  return new Set([
    ...mentioned.filter((name) => !isUtility(name) && !NEVER_REPLACED.test(name)),
    ...checkedPrograms(audit),
    ...askedUtilities(audit),
    ...UNSETTLING,
    "python",
    "python3",
  ]);
}
