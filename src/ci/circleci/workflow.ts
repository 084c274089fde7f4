import type { Data } from "../../repo/data.ts";
import type { Repo } from "../../repo/repo.ts";
import { Unknown } from "../../trace/value.ts";
import { type Decision, type Job, type Leg, type Trigger, YES } from "../pipeline.ts";
import { present, withValue } from "../common/data.ts";
import { type Expansion, malformed } from "../common/expansion.ts";
import { allHold } from "../common/logic.ts";
import { jobHeader } from "../common/steps.ts";
import { type BasicStep, type Scope, stepArguments, unfoldSteps } from "./commands.ts";
import { decide, decideFilters, type LookUp } from "./conditions.ts";
import { legOf } from "./leg.ts";
import { type Definition, invocationOf, type Library } from "./library.ts";
import { machineOf } from "./machine.ts";
import { Parameters } from "./parameters.ts";
import { decideRequires, type Requirement, requirementsIn } from "./requires.ts";

/** What the workflows of one file share. */
export interface Project {
  readonly repo: Repo;
  readonly expansion: Expansion;
  readonly library: Library;
}

/** One item of a workflow's `jobs`. */
interface Entry {
  readonly item: Data;
  readonly given: Data | undefined;
  readonly id: string;
  /** Every name by which it can be required: a matrix has one for the whole and one for each leg. */
  readonly names: readonly string[];
  readonly requirements: readonly Requirement[];
  readonly legs: readonly Leg[];
}

/** A job's leg for the arguments that a workflow gives it. Without a definition, only their steps can be read. */
export function readLeg(
  project: Project,
  name: string,
  label: string,
  definition: Definition | undefined,
  given: Data | undefined,
  outer: Parameters,
): Leg {
  const { repo, expansion, library } = project;
  const unfold = (list: Data | undefined, scope: Partial<Scope> = {}): BasicStep[] =>
    unfoldSteps(list, { owner: name, library, parameters: outer, guard: YES, ...scope }, expansion);
  const parameters = definition ? outer.bind(definition.data, given) : outer;
  const job = definition ? parameters.fill(definition.data) : given;
  const own = definition
    ? unfold(job?.get("steps"), { owner: definition.name, library: definition.library, parameters })
    : stepArguments(given).flatMap((list) => unfold(list));
  const steps = [...unfold(given?.get("pre-steps")), ...own, ...unfold(given?.get("post-steps"))];
  return legOf(repo, label, machineOf(name, job, definition?.library ?? library, outer), steps);
}

function matrixRows(matrix: Data | undefined, expansion: Expansion): Map<string, Data>[] {
  if (!matrix) return [new Map()];
  const axes =
    matrix
      .get("parameters")
      ?.entries()
      .map(([name, values]) => [name, values.items()] as const) ?? [];
  const matches = (row: ReadonlyMap<string, Data>, exclusion: Data): boolean =>
    exclusion.entries().every(([name, value]) => value.text() !== undefined && value.text() === row.get(name)?.text());
  return expansion.matrix(matrix, axes).filter(
    (row) =>
      !matrix
        .get("exclude")
        ?.items()
        .some((exclusion) => matches(row, exclusion)),
  );
}

/** The jobs of a job group, each with what the workflow gives the group; or else the item itself. */
function membersOf(item: Data, library: Library): Data[] {
  const [name, shared] = invocationOf(item);
  const members = library.find("job-groups", name)?.data.get("jobs")?.items();
  if (!members) return [item];
  const inherited = shared?.entries().filter(([key]) => key === "requires" || key === "filters") ?? [];
  return members.map((member) => {
    const [job, own] = invocationOf(member);
    return withValue(member, new Map([[job, withValue(member, new Map([...inherited, ...(own?.entries() ?? [])]))]]));
  });
}

function readEntry(item: Data, project: Project, parameters: Parameters): Entry {
  const { expansion, library } = project;
  const [job, given] = invocationOf(item);
  const isApproval = given?.get("type")?.text() === "approval";
  const definition = isApproval ? undefined : library.find("jobs", job);
  if (!definition && !isApproval) {
    const orb = library.published(job);
    if (!orb) throw malformed(item, `the workflow runs \`${job}\`, which is not defined`);
    expansion.noteOutside(item, job, `${orb.name}@${orb.version}`);
  }
  if (definition && !present(definition.data, "steps") && !definition.data.get("type")) {
    throw malformed(definition.data, `the job \`${job}\` has no \`steps\``);
  }
  const matrix = given?.get("matrix");
  const runs = matrixRows(matrix && parameters.fill(matrix), expansion).map((row) => {
    const written = new Map(given?.entries().filter(([key]) => key !== "matrix"));
    const filled = parameters.withMatrix(row).fill(withValue(item, written));
    const values = [...row.values()].map((value) => value.text() ?? value.get("name")?.text() ?? Unknown.input);
    const name = filled.get("name")?.text() ?? [job, ...values].join("-");
    const leg = readLeg(
      project,
      name,
      values.join(", "),
      definition,
      withValue(item, new Map([...filled.entries(), ...row])),
      parameters,
    );
    return { name, leg, requirements: requirementsIn(filled.get("requires")) };
  });
  const id = matrix ? (matrix.get("alias")?.text() ?? job) : (runs[0]?.name ?? job);
  const names = [id, ...runs.map(({ name }) => name)];
  return {
    item,
    given,
    id,
    names,
    requirements: runs.flatMap((run) => run.requirements),
    legs: runs.map(({ leg }) => leg),
  };
}

/** The jobs of a workflow, unfolded with the pipeline values of `lookUp`. Filters use those of each trigger. */
export function readWorkflow(
  workflow: Data,
  project: Project,
  lookUp: LookUp,
  valuesOn: (trigger: Trigger) => LookUp,
): Job[] {
  const { expansion } = project;
  const parameters = new Parameters(expansion, lookUp);
  const condition = (keyword: string): Decision => {
    const statement = workflow.get(keyword);
    return decide(keyword, statement && parameters.fill(statement), lookUp);
  };
  const starts = allHold(condition("when"), condition("unless"));
  const taken = new Set<string>();
  const entries = (workflow.get("jobs")?.items() ?? [])
    .flatMap((item) => membersOf(item, project.library))
    .flatMap((item) => expansion.attempt(() => readEntry(item, project, parameters)) ?? [])
    .map((entry, position) => {
      const id = taken.has(entry.id) ? `${entry.id}-${position + 1}` : entry.id;
      taken.add(id);
      return { ...entry, id };
    });
  return entries.map(({ item, given, id, requirements, legs }): Job => {
    const required = requirements.flatMap(({ name, statuses }) =>
      entries.filter(({ names }) => names.includes(name)).map((entry) => ({ name: entry.id, statuses })),
    );
    const requires = given?.get("requires");
    const type = given?.get("type");
    const approval: Decision =
      type?.text() === "approval" ? { holds: undefined, at: type.at, text: "type: approval" } : YES;
    return {
      ...jobHeader(id, item),
      needs: [...new Set(required.map(({ name }) => name))],
      needsAt: requires?.at,
      runs: (state) =>
        allHold(
          starts,
          decideFilters(given?.get("filters"), valuesOn(state.trigger)),
          {
            holds: decideRequires(required, state),
            at: requires?.at,
            text: `requires: ${requirements.map(({ name }) => name).join(", ")}`,
          },
          approval,
        ),
      legs: () => legs,
    };
  });
}
