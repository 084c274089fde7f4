import { posix } from "node:path";
import { unescape } from "node:querystring";
import * as v from "valibot";
import { TREE } from "../../sandbox/index.ts";
import { type Observation, type Origins, STATUSES, type TestResult } from "./result.ts";

const Event = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([
    v.object({ problem: v.string() }),
    v.object({ loaded: v.array(v.string()), installed: v.array(v.string()) }),
    v.object({
      file: v.optional(v.string(), ""),
      names: v.array(v.string()),
      alias: v.optional(v.string()),
      status: v.picklist(STATUSES),
      failure: v.optional(
        v.object({
          phase: v.picklist(["test", "setup", "timeout"]),
          exception: v.string(),
          message: v.string(),
          frames: v.array(v.object({ file: v.string(), line: v.number(), function: v.string() })),
        }),
      ),
    }),
  ]),
);

export const fromTree = (path: string): string =>
  (path.startsWith("file://") ? unescape(path.slice("file://".length)) : path).replaceAll(`${TREE}/`, "");

export interface Naming {
  /** What the runner puts between a suite's name and a test's. */
  readonly separator: string;
  readonly cwd: string;
  readonly oracle: ReadonlySet<string>;
  /** The names under which the tree's own packages are imported. */
  readonly packages: ReadonlySet<string>;
}

/** Reads the lines that the reporters in harness/ write. */
export function readHarness(written: ReadonlyMap<string, Buffer>, naming: Naming): Observation {
  const tests: TestResult[] = [];
  const problems: string[] = [];
  let origins: Origins | undefined;
  for (const line of written.get("results.jsonl")?.toString().split("\n").filter(Boolean) ?? []) {
    const parsed = v.safeParse(Event, line);
    const event = parsed.success ? parsed.output : { problem: "the results hold a line that no reporter wrote" };
    if ("problem" in event) problems.push(fromTree(event.problem));
    else if ("loaded" in event)
      origins = {
        loaded: [...(origins?.loaded ?? []), ...event.loaded.map(fromTree)],
        installedCopies: [
          ...(origins?.installedCopies ?? []),
          ...event.installed.filter((n) => naming.packages.has(n)),
        ],
      };
    else {
      const { names, alias, status, failure } = event;
      const file = fromTree(event.file);
      const name = names.join(naming.separator);
      const files = [file, posix.relative(naming.cwd, file)];
      const spellings = [name, names.join(" "), names.join("."), ...names.slice(-1)];
      tests.push({
        id: `${file}::${name}`,
        aliases: [
          ...spellings,
          ...files.flatMap((path) => spellings.flatMap((own) => [`${path}::${own}`, `${path} > ${own}`])),
          ...(alias === undefined ? [] : [alias]),
        ],
        inOracle: file === "" || naming.oracle.has(file),
        status,
        ...(failure && {
          failure: { ...failure, frames: failure.frames.map((frame) => ({ ...frame, file: fromTree(frame.file) })) },
        }),
      });
    }
  }
  return { tests, problems, ...(origins && { origins }) };
}
