import type { Data } from "../../repo/data.ts";
import type { Repo } from "../../repo/repo.ts";
import { display, Unknown } from "../../trace/value.ts";
import { type Decision, type Job, type JobState, type Trigger, YES } from "../pipeline.ts";
import { childrenOf, nameOf, present, withValue } from "../common/data.ts";
import { type Expansion, malformed, STEP_COST } from "../common/expansion.ts";
import { allHold } from "../common/logic.ts";
import { jobHeader } from "../common/steps.ts";
import type { Occasion } from "../common/variants.ts";
import { decideAfter, type Result, resultOf, stageResult } from "./conditions.ts";
import { type JobPlan, legsOf } from "./legs.ts";
import type { Templates } from "./templates.ts";
import { declaredVariables, Variables } from "./variables.ts";
import { STEP_KEYS } from "./work.ts";

const DEPLOYMENT_HOOKS = [["preDeploy"], ["deploy"], ["routeTraffic"], ["postRouteTraffic"], ["on", "success"]];

interface Stage {
  /** In lower case; empty where the pipeline has no stages. */
  readonly name: string;
  readonly data: Data;
  readonly dependsOn: readonly string[];
  readonly variables: ReadonlyMap<string, string>;
  readonly jobs: readonly { readonly name: string; readonly plan: JobPlan }[];
}

const dependenciesOf = (data: Data | undefined): string[] | undefined =>
  data
    ?.get("dependsOn")
    ?.texts()
    .filter(Boolean)
    .map((name) => name.toLowerCase());

/** The steps of a job, or those of a deployment's hooks in order. */
function stepsIn(job: Data): Data[] {
  const strategies = job.get("deployment") ? (job.get("strategy")?.entries() ?? []) : [];
  const hooks = strategies.flatMap(([, strategy]) => DEPLOYMENT_HOOKS.map((keys) => strategy.get(...keys)));
  const own = [job, ...hooks].flatMap((holder) => holder?.get("steps")?.items() ?? []);
  const onFailure = strategies.flatMap(([, strategy]) => strategy.get("on", "failure", "steps")?.items() ?? []);
  return [
    ...own,
    ...onFailure.map((step) => withValue(step, new Map(step.entries()).set("condition", withValue(step, "failed()")))),
  ];
}

/** Turns a pipeline whose templates are unfolded into jobs. */
export class JobReader {
  private readonly ids = new Set<string>();
  private readonly outsideCalls: Data[] = [];

  constructor(
    private readonly repo: Repo,
    private readonly root: Data,
    private readonly templates: Templates,
    private readonly expansion: Expansion,
    private readonly valuesOn: (trigger: Trigger) => Occasion["value"],
  ) {}

  jobs(): Job[] {
    const base = this.root.get("extends");
    // An outside base template is taken to run the stages, jobs or steps that it is handed under those names.
    const body = base?.get("parameters") ?? this.root;
    const stages = this.stagesOf(body);
    if (base) this.noteOutside(base, "extends");
    const calls = base && stages.every(({ jobs }) => jobs.length === 0) ? [base] : this.outsideCalls;
    return [
      ...stages.flatMap((stage) => stage.jobs.map(({ plan }) => this.toJob(plan, stage, stages))),
      ...calls.flatMap((call) => this.handedTo(call)),
      ...this.templates.leftOut.flatMap(({ body: block, guard }) => this.looseJobs(block, guard)),
    ];
  }

  private noteOutside(call: Data, keyword: string): void {
    const mention = call.get("template") ?? call;
    this.expansion.noteOutside(mention, keyword, mention.text() ?? keyword);
  }

  /** The stages or jobs of a list that are written in the repository. */
  private local(list: Data | undefined, keyword: string): Data[] {
    const items: Data[] = [];
    for (const item of list?.items() ?? []) {
      if (!item.isMap) this.expansion.noteUnread(malformed(item, `an item of \`${keyword}\` is not a mapping`));
      else if (!item.get("template")) items.push(item);
      else {
        this.noteOutside(item, keyword);
        this.outsideCalls.push(item);
      }
    }
    return items;
  }

  private stagesOf(body: Data): Stage[] {
    const globals = declaredVariables(this.root.get("variables"));
    const list = body.get("stages");
    let previous: string[] = [];
    return (list ? this.local(list, "stages") : [body]).map((data, position) => {
      const written = list ? data.get("stage")?.text() || `stage${position + 1}` : "";
      const variables = new Map([...globals, ...declaredVariables(data.get("variables"))]);
      const pool = present(data, "pool") ?? present(body, "pool") ?? present(this.root, "pool");
      const jobs = (data.get("steps") ? [data] : this.local(data.get("jobs"), "jobs")).map((job) => {
        const name = (job.get("job") ?? job.get("deployment"))?.text() || "Job";
        return {
          name: name.toLowerCase(),
          plan: this.plan(written ? `${written}.${name}` : name, job, stepsIn(job), variables, pool),
        };
      });
      const stage = {
        name: written.toLowerCase(),
        data,
        dependsOn: dependenciesOf(list && data) ?? previous,
        variables,
        jobs,
      };
      previous = [stage.name];
      return stage;
    });
  }

  private plan(
    name: string,
    data: Data,
    steps: readonly Data[],
    inherited: ReadonlyMap<string, string>,
    pool?: Data,
  ): JobPlan {
    let id = name;
    for (let copy = this.ids.size; this.ids.has(id); copy++) id = `${name} ${copy}`;
    this.ids.add(id);
    this.expansion.spend(data, STEP_COST * steps.length * (data.get("strategy", "matrix")?.keys().length || 1));
    const variables = new Map([...inherited, ...declaredVariables(data.get("variables"))]);
    return {
      id,
      name,
      data,
      steps,
      variables,
      pool: present(data, "pool") ?? pool,
      guardOf: (step) => this.templates.guardOf(step),
    };
  }

  private toJob(plan: JobPlan, stage: Stage, stages: readonly Stage[]): Job {
    const { id, data } = plan;
    const named = dependenciesOf(data) ?? [];
    const siblings = stage.jobs.filter(({ name }) => named.includes(name));
    const earlier = stages.filter(({ name }) => stage.dependsOn.includes(name));
    const environment = data.get("environment");
    const legs = legsOf(this.repo, plan);
    const runs = ({ trigger, needs }: JobState): Decision => {
      const predefined = this.valuesOn(trigger);
      const result = (job: Stage["jobs"][number]): Result => resultOf(needs.get(job.plan.id));
      const stageResults = new Map(earlier.map(({ name, jobs }) => [name, stageResult(jobs.map(result))]));
      const jobResults = new Map(siblings.map((job) => [job.name, result(job)]));
      const isManual = stage.name !== "" && stage.data.get("trigger")?.text() === "manual";
      return allHold(
        this.templates.guardOf(stage.data),
        isManual
          ? { holds: undefined, at: stage.data.get("trigger")?.at, text: "trigger: manual", origins: Unknown.input }
          : YES,
        decideAfter(
          stage.name === "" ? undefined : stage.data.get("condition"),
          stageResults,
          new Variables(stage.variables, predefined),
        ),
        this.templates.guardOf(data),
        decideAfter(data.get("condition"), jobResults, new Variables(plan.variables, predefined)),
      );
    };
    return {
      ...jobHeader(id, data),
      needs: [...earlier.flatMap(({ jobs }) => jobs), ...siblings].map((job) => job.plan.id),
      needsAt: (data.get("dependsOn") ?? stage.data.get("dependsOn"))?.at,
      environment: environment && { name: display(nameOf(environment) ?? ""), at: environment.at },
      runs,
      legs: ({ trigger }) => legs(this.valuesOn(trigger)),
    };
  }

  /** The lists of steps anywhere in a value. */
  private stepLists(data: Data): Data[] {
    this.expansion.spend(data);
    const isStep = (item: Data): boolean => STEP_KEYS.includes(item.keys()[0] ?? "") || item.get("task") !== undefined;
    if (data.isList && data.items().some(isStep)) return [data];
    return childrenOf(data).flatMap((part) => this.stepLists(part));
  }

  /** Steps that belong to no job of this file, as a job that runs them if `guard` holds. */
  private looseJobs(holder: Data, guard: Decision): Job[] {
    return this.stepLists(holder).map((list) => {
      const globals = new Map(declaredVariables(this.root.get("variables")));
      const plan = this.plan(list.at.path, list, list.items(), globals, withValue(list, ""));
      const legs = legsOf(this.repo, { ...plan, guardOf: () => guard });
      return {
        ...jobHeader(plan.id, list),
        needs: [],
        runs: () => YES,
        legs: ({ trigger }) => legs(this.valuesOn(trigger)),
      };
    });
  }

  /** Steps that an outside template is given as arguments. It decides whether they run. */
  private handedTo(call: Data): Job[] {
    const text = display(call.get("template")?.text() ?? "");
    return this.looseJobs(call, { holds: undefined, at: call.at, text, origins: Unknown.input });
  }
}
