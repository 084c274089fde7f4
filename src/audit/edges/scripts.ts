import type { Data } from "../../repo/data.ts";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import { formatLocation, sourceAt } from "../../repo/source.ts";
import { quoteForShell } from "../../trace/arguments.ts";
import { skipping } from "../../trace/trace.ts";
import { StepTracer } from "../../trace/tracer.ts";
import { Workspace } from "../../trace/workspace.ts";
import { plainLocation, wholeFile } from "../locations.ts";
import type { Edge, Span } from "../report.ts";
import { reportCheck } from "../sightings.ts";
import { code, listOf } from "../wording.ts";
import type { Ids } from "./ids.ts";
import type { TracedStep } from "./steps.ts";

interface Task {
  readonly name: string;
  readonly command: string;
  readonly location: Span;
}

/** Tables of named tasks: the file, the keys that lead to the table, and the command that runs one. */
const TABLES: readonly (readonly [string, readonly string[], string])[] = [
  ["package.json", ["scripts"], "npm run"],
  ["composer.json", ["scripts"], "composer run-script"],
  ["deno.json", ["tasks"], "deno task"],
  ["Taskfile.yml", ["tasks"], "task"],
  ["mise.toml", ["tasks"], "mise run"],
  ["pyproject.toml", ["tool", "rye", "scripts"], "rye run"],
  ["pyproject.toml", ["tool", "pdm", "scripts"], "pdm run"],
  ["pyproject.toml", ["tool", "poe", "tasks"], "poe"],
];

/** Files in which a task is a `name:` line with an indented body. */
const RECIPE_FILES = Object.entries({ Makefile: "make", justfile: "just", Justfile: "just" });
const RECIPE = /^([A-Za-z][\w-]*) *:(?!=).*(?:\n[ \t].*)*/gm;

const HOOKS = Object.entries({
  ".pre-commit-config.yaml": "pre-commit run --all-files",
  ".husky/pre-commit": "sh -e .husky/pre-commit",
  ".husky/pre-push": "sh -e .husky/pre-push",
});

/** A name only picks the tasks that are worth tracing; what they hold is then read. */
const MAY_CHECK = /test|lint|check|type|verify|e2e|audit|spec|vet|mypy|valid/i;
const IS_INTERACTIVE = /watch|fix|update|dev|debug|\bui\b|clean|install|^(pre|post)/i;
const MAX_TASKS = 12;

function declaredTasks(repo: Repo): Task[] {
  const spanOf = (data: Data): Span => ({ ...plainLocation(data.at), endLine: data.endLine });
  const inTables = TABLES.flatMap(([file, keys, runner]) =>
    (
      orUndefined(() => repo.data(file))
        ?.get(...keys)
        ?.entries() ?? []
    ).map(([name, task]) => ({ name, command: `${runner} ${quoteForShell(name)}`, location: spanOf(task) })),
  );
  const recipes = RECIPE_FILES.flatMap(([file, runner]) => {
    const source = orUndefined(() => repo.source(file));
    if (!source) return [];
    return [...source.text.matchAll(RECIPE)].map(({ 0: text, 1: name = "", index }) => ({
      name,
      command: `${runner} ${name}`,
      location: { ...source.locate(index), endLine: source.locate(index + text.length - 1).line },
    }));
  });
  const hooks = HOOKS.flatMap(([file, command]) =>
    repo.kind(file) ? { name: file, command, location: wholeFile(repo, file) } : [],
  );
  return [
    ...hooks,
    ...[...inTables, ...recipes].filter(({ name }) => MAY_CHECK.test(name) && !IS_INTERACTIVE.test(name)),
  ];
}

/** Declared tasks and hooks that hold a check and that no CI step reaches. */
export function scriptEdges(repo: Repo, steps: readonly TracedStep[], ids: Ids): Edge[] {
  const reported = steps.flatMap(({ edge }) => edge.checks);
  const reached = new Set(reported.flatMap(({ chain }) => chain.slice(1)).map(formatLocation));
  const inCi = new Set(reported.map(({ tool, kind }) => `${tool} ${kind}`));
  const unreached = declaredTasks(repo).filter(({ location: { path, line: first, endLine } }) => {
    for (let line = first; line <= endLine; line++) if (reached.has(formatLocation({ path, line }))) return false;
    return true;
  });
  return unreached.slice(0, MAX_TASKS).flatMap(({ name, command, location }): Edge[] => {
    const interpreter = { language: "shell", dialect: "bash", errexit: true } as const;
    const trace = new StepTracer(new Workspace(repo), "linux", () => false).trace({
      kind: "script",
      script: sourceAt(command, location),
      interpreter,
      cwd: ".",
      env: new Map(),
    });
    const held = trace.checks.filter(
      ({ basis, kind, fate }) =>
        basis === "tool" && fate.outcome === "gates" && kind !== "compile" && kind !== "package",
    );
    const { checks } = skipping(
      { ...trace, checks: held },
      { cause: "task-not-run", at: location, detail: "no traced CI step reaches it" },
    );
    if (checks.length === 0) return [];
    const tools = listOf(checks.map(({ tool }) => code(tool)));
    const isCovered = checks.every(({ tool, kind }) => inCi.has(`${tool} ${kind}`));
    return [
      {
        id: ids.forEdge(location.path, name),
        kind: "script",
        class: "not_a_check",
        location,
        title: command,
        producer: `${tools}, on a developer's machine`,
        actorCanWrite: null,
        argument: `${code(command)} runs ${tools}, and no traced CI step reaches it.${isCovered ? " CI runs the same tools in another way." : ""}`,
        confidence: 0.8,
        evidence: [plainLocation(location)],
        decidedBy: "trace",
        disarmed: isCovered ? undefined : true,
        checks: [...new Map(checks.map((check) => [check.tool, reportCheck({ check, seen: [], place: "" })])).values()],
      },
    ];
  });
}
