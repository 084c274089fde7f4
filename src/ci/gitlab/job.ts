import type { Data } from "../../repo/data.ts";
import type { Repo } from "../../repo/repo.ts";
import { display, type Truth, Unknown } from "../../trace/value.ts";
import { type Decision, type Job, type JobState, type Leg, NO, type Trigger, YES } from "../pipeline.ts";
import { nameOf, present } from "../common/data.ts";
import { allHold, some } from "../common/logic.ts";
import { osNamedIn } from "../common/os.ts";
import { jobHeader, mayBeSet } from "../common/steps.ts";
import type { Context } from "./conditions.ts";
import { type Config, flatItems } from "./config.ts";
import { type Selection, selectByPolicy, selectByRules } from "./rules.ts";
import { readScripts, type Scripts, shellOf, stepsOf } from "./scripts.ts";
import { toleranceOf } from "./tolerance.ts";
import {
  declaredVariables,
  expandText,
  expandVariables,
  inheritedVariables,
  RUNNER_VARIABLES,
  type Variables,
} from "./variables.ts";

/** What `workflow` makes of one trigger. */
export interface Start {
  readonly decision: Decision;
  readonly variables: Variables;
}

/** What all jobs of one pipeline share. */
export interface Surroundings {
  readonly repo: Repo;
  readonly config: Config;
  readonly hasWorkflowRules: boolean;
  /** In a child pipeline: the variables that its parent hands down, which override its own. */
  readonly handedDown: Variables | undefined;
  start(trigger: Trigger): Start;
}

/** One way in which a job is created: a row of its matrix, by one of its rules. */
interface Instance {
  readonly row: Variables;
  readonly rule: Data | undefined;
}

interface Creation {
  readonly decision: Decision;
  readonly instances: readonly Instance[];
}

function matrixRows(job: Data, { expansion }: Config): Variables[] {
  const rows = flatItems(job.get("parallel", "matrix")).flatMap((block) =>
    expansion.matrix(
      block,
      block.entries().map(([name, values]) => [name, flatItems(values).flatMap((value) => value.texts())]),
    ),
  );
  return rows.length > 0 ? rows : [new Map()];
}

/** A job with all that it inherits, ready to be tried on each trigger. */
export class JobDefinition {
  readonly scripts: Scripts;
  readonly rows: readonly Variables[];
  private readonly creations = new Map<Trigger, Creation>();
  private readonly legsByContent = new Map<string, Leg>();

  constructor(
    readonly name: string,
    readonly data: Data,
    private readonly around: Surroundings,
  ) {
    this.scripts = readScripts(name, data, around.config);
    this.rows = matrixRows(data, around.config);
  }

  /** `needs` are the jobs that it waits for, and `calls` those of its child pipeline. */
  toJob(needs: readonly string[], calls?: readonly Job[]): Job {
    const environment = this.data.get("environment");
    return {
      ...jobHeader(this.name, this.data),
      needs,
      needsAt: this.data.get("needs")?.at,
      environment: environment && { name: display(nameOf(environment) ?? ""), at: environment.at },
      runs: (state) => this.runs(state),
      legs: ({ trigger }) => this.legs(trigger, calls),
    };
  }

  isCreated(trigger: Trigger): Truth {
    return this.creation(trigger).decision.holds;
  }

  private runs({ trigger, upstreamFailed }: JobState): Decision {
    const { decision, instances } = this.creation(trigger);
    const timings = instances.map(({ rule }) => timing(present(rule, "when") ?? this.data.get("when"), upstreamFailed));
    const holds = some(timings.map((when) => when.holds));
    return allHold(decision, timings.find((when) => when.holds === holds) ?? YES);
  }

  private variables(trigger: Trigger, { row, rule }: Instance): Variables {
    return new Map([
      ...RUNNER_VARIABLES,
      ["CI_JOB_NAME", row.size > 0 ? `${this.name}: [${[...row.values()].join(", ")}]` : this.name],
      ...inheritedVariables(this.around.start(trigger).variables, this.data),
      ...declaredVariables(this.data.get("variables")),
      ...row,
      ...declaredVariables(rule?.get("variables")),
      ...(this.around.handedDown ?? []),
    ]);
  }

  private select(trigger: Trigger, row: Variables): Selection {
    const { repo, config, hasWorkflowRules, handedDown } = this.around;
    const variables = this.variables(trigger, { row, rule: undefined });
    const context: Context = { trigger, isChild: handedDown !== undefined, variables };
    const rules = this.data.get("rules");
    const own = rules ? selectByRules(rules, context, repo) : selectByPolicy(this.data, context, hasWorkflowRules);
    const included = config.includedBy(this.name).map((list) => selectByRules(list, context, repo).decision);
    return { ...own, decision: allHold(own.decision, this.around.start(trigger).decision, ...included) };
  }

  private creation(trigger: Trigger): Creation {
    let creation = this.creations.get(trigger);
    if (!creation) {
      const selections = this.rows.map((row) => ({ row, ...this.select(trigger, row) }));
      const holds = some(selections.map(({ decision }) => decision.holds));
      // A job that is not created still has its legs, which hold its steps.
      const instances = selections
        .filter(({ decision }) => holds === false || decision.holds !== false)
        .flatMap(({ row, rules }) => (rules.length > 0 ? rules : [undefined]).map((rule) => ({ row, rule })));
      creation = { decision: selections.find(({ decision }) => decision.holds === holds)?.decision ?? NO, instances };
      this.creations.set(trigger, creation);
    }
    return creation;
  }

  private legs(trigger: Trigger, calls: readonly Job[] | undefined): Leg[] {
    const legs = this.creation(trigger).instances.map((instance) => {
      const variables = this.variables(trigger, instance);
      const tolerated = toleranceOf(this.data, instance.rule);
      const content = JSON.stringify([tolerated.holds, ...variables]);
      const leg = this.legsByContent.get(content) ?? this.leg(instance.row, variables, tolerated, calls);
      this.legsByContent.set(content, leg);
      return leg;
    });
    return [...new Set(legs)];
  }

  private leg(row: Variables, variables: Variables, tolerated: Decision, calls: readonly Job[] | undefined): Leg {
    const env = expandVariables(variables);
    const written = flatItems(this.data.get("tags")).flatMap((tag) => tag.texts());
    const tags = expandText(written.join(" "), (name) => env.get(name));
    const os = osNamedIn(tags) ?? (tags === "" || this.data.get("image") ? "linux" : undefined);
    const shell = shellOf(this.scripts, tags);
    const label = display([...row.values()].join(", "));
    if (calls) return { label, os, tolerated, mayBeSet, steps: [], calls: childPipeline(calls, tolerated) };
    return { label, os, tolerated, mayBeSet, steps: stepsOf(this.scripts, shell, env) };
  }
}

/** A child pipeline's failure reaches the parent only through the job that starts it. */
function childPipeline(jobs: readonly Job[], tolerated: Decision): Leg["calls"] {
  const tolerate = (leg: Leg): Leg => ({
    ...leg,
    tolerated,
    calls: leg.calls && childPipeline(leg.calls.jobs, tolerated),
  });
  const tolerant = (job: Job): Job => ({ ...job, legs: (state) => job.legs(state).map(tolerate) });
  return { jobs: tolerated.holds ? jobs.map(tolerant) : jobs, outputs: () => new Map() };
}

function timing(when: Data | undefined, upstreamFailed: boolean): Decision {
  const written = { at: when?.at, text: `when: ${when?.text()}` };
  switch (when?.text()) {
    case "always":
      return YES;
    case "never":
      return { holds: false, deliberate: true, ...written };
    case "on_failure":
      return { holds: upstreamFailed, ...written };
    case "manual":
      return upstreamFailed ? NO : { holds: undefined, origins: Unknown.input, ...written };
    default:
      return { holds: !upstreamFailed };
  }
}
