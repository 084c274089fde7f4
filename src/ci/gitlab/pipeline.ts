import type { Data } from "../../repo/data.ts";
import type { Repo } from "../../repo/repo.ts";
import { formatLocation } from "../../repo/source.ts";
import { Unknown } from "../../trace/value.ts";
import { type Job, NO, type Trigger, YES } from "../pipeline.ts";
import { isOff, nameOf, present } from "../common/data.ts";
import { malformed } from "../common/expansion.ts";
import { idleJob, mayBeSet } from "../common/steps.ts";
import { Config, flatItems } from "./config.ts";
import { Includes, outsideName } from "./includes.ts";
import { JobDefinition, type Start, type Surroundings } from "./job.ts";
import { conditionWords, selectByRules } from "./rules.ts";
import { readScripts, type Scripts, shellOf, stepsOf } from "./scripts.ts";
import { declaredVariables, inheritedVariables, type Variables } from "./variables.ts";

/** GitLab allows a child pipeline to have children, and no more. */
const MAX_CHILD_DEPTH = 2;
const DEFAULT_STAGES = ["build", "test", "deploy"];

const placesOf = ({ main, after, separate }: Scripts): string[] =>
  [...main, ...after, ...separate].map(({ site }) => formatLocation(site.at));

/** The jobs of a project's pipeline, or of a child pipeline. */
export class PipelineReader implements Surroundings {
  readonly workflow: Data | undefined;
  readonly hasWorkflowRules: boolean;
  readonly jobs: Job[];
  private readonly definitions: JobDefinition[];
  private readonly children: PipelineReader[] = [];
  private readonly globals: Variables;
  private readonly stages: readonly string[];
  private readonly starts = new Map<Trigger, Start>();

  constructor(
    readonly repo: Repo,
    readonly config: Config,
    readonly handedDown: Variables | undefined,
    private readonly depth = 0,
  ) {
    this.workflow = config.setting("workflow");
    this.hasWorkflowRules = present(this.workflow, "rules") !== undefined;
    this.globals = new Map(declaredVariables(config.setting("variables")));
    const stages = flatItems(config.setting("stages")).flatMap((stage) => stage.texts());
    this.stages = [".pre", ...(stages.length > 0 ? stages : DEFAULT_STAGES), ".post"];
    this.definitions = config
      .definitions()
      .filter(([name]) => !name.startsWith("."))
      .flatMap(([name, written]) => config.expansion.attempt(() => this.define(name, written)) ?? []);
    this.jobs = this.definitions.flatMap((definition) => config.expansion.attempt(() => this.toJob(definition)) ?? []);
  }

  start(trigger: Trigger): Start {
    let start = this.starts.get(trigger);
    if (!start) this.starts.set(trigger, (start = this.applyWorkflow(trigger)));
    return start;
  }

  createsJobs(trigger: Trigger): boolean {
    return this.definitions.some((definition) => definition.isCreated(trigger) !== false);
  }

  conditionWords(): string[] {
    const conditioned = [...(this.workflow ? [this.workflow] : []), ...this.definitions.map(({ data }) => data)];
    return [...conditioned.flatMap(conditionWords), ...this.children.flatMap((child) => child.conditionWords())];
  }

  /** Hidden jobs with a script that nothing extends, merges or refers to: a leading dot is how a job is switched off. */
  disabledJobs(): Job[] {
    const readers = [this, ...this.children];
    const used = new Set(readers.flatMap(({ definitions }) => definitions.flatMap(({ scripts }) => placesOf(scripts))));
    return this.config.definitions().flatMap(([name, written]) => {
      const items = flatItems(written.get("script"));
      if (!name.startsWith(".") || items.length === 0 || items.some((item) => item.isMap || item.isList)) return [];
      if (readers.some(({ config }) => config.isUsed(name)) || items.some(({ at }) => used.has(formatLocation(at))))
        return [];
      const scripts = this.config.expansion.attempt(() => readScripts(name, written, this.config));
      if (!scripts) return [];
      const leg = {
        label: "",
        os: undefined,
        tolerated: NO,
        mayBeSet,
        steps: stepsOf(scripts, shellOf(scripts, ""), new Map()),
      };
      return idleJob(name, written, { text: name, deliberate: true }, [leg]);
    });
  }

  private applyWorkflow(trigger: Trigger): Start {
    const list = present(this.workflow, "rules");
    if (!list) return { decision: YES, variables: this.globals };
    const context = {
      trigger,
      isChild: this.depth > 0,
      variables: new Map([...this.globals, ...(this.handedDown ?? [])]),
    };
    const { decision, rules } = selectByRules(list, context, this.repo);
    const options = rules.map((rule) => new Map([...this.globals, ...declaredVariables(rule.get("variables"))]));
    const variables = new Map(this.globals);
    for (const [name, value] of options.flatMap((option) => [...option])) {
      variables.set(name, options.every((option) => option.get(name) === value) ? value : Unknown.input);
    }
    return { decision, variables };
  }

  private define(name: string, written: Data): JobDefinition {
    if (!written.isMap) throw malformed(written, `the job \`${name}\` is not a mapping`);
    return new JobDefinition(name, this.config.job(name, written), this);
  }

  private toJob(definition: JobDefinition): Job {
    const { name, data } = definition;
    const needs = this.needsOf(data);
    const trigger = data.get("trigger");
    const outside = (callsOutside: string): Job => ({ ...definition.toJob(needs, []), callsOutside });
    if (trigger) {
      const entries = flatItems(trigger.get("include"));
      const names = entries.flatMap((entry) => outsideName(entry) ?? []);
      if (names.length < entries.length) return definition.toJob(needs, this.childJobs(definition, trigger));
      return outside(nameOf(trigger, "project") ?? names.join(", "));
    }
    if (data.get("script") ?? data.get("run")) return definition.toJob(needs);
    if (this.config.outside.length === 0) throw malformed(data, `the job \`${name}\` has no \`script\` or \`trigger\``);
    return {
      ...definition.toJob(needs),
      callsOutside: this.config.unseenParent(name) ?? this.config.outside.join(", "),
    };
  }

  /** A failure in any job fails the pipeline, so stage order matters only to a job that waits for a failure. */
  private needsOf(job: Data): string[] {
    const listed = job.get("needs");
    const stageOf = (data: Data): number => this.stages.indexOf(data.get("stage")?.text() ?? "test");
    if (listed) {
      const local = flatItems(listed).filter((need) => !need.get("project") && !need.get("pipeline"));
      const names = new Set(local.map((need) => nameOf(need, "job")));
      return this.definitions.map(({ name }) => name).filter((name) => names.has(name));
    }
    if (![job, ...flatItems(job.get("rules"))].some((part) => part.get("when")?.text() === "on_failure")) return [];
    return this.definitions.filter(({ data }) => stageOf(data) < stageOf(job)).map(({ name }) => name);
  }

  private childJobs({ data, rows }: JobDefinition, trigger: Data): Job[] {
    if (this.depth >= MAX_CHILD_DEPTH) return [];
    const { expansion } = this.config;
    const varying = [
      ...rows.flatMap((row) => [...row.keys()]),
      ...[this.workflow, data]
        .flatMap((part) => flatItems(part?.get("rules")))
        .flatMap((rule) => rule.get("variables")?.keys() ?? []),
    ];
    const forwarded = new Map([
      ...inheritedVariables(this.globals, data),
      ...declaredVariables(data.get("variables")),
      ...varying.map((name): [string, string] => [name, Unknown.input]),
    ]);
    const handedDown = isOff(trigger.get("forward", "yaml_variables")) ? new Map<string, string>() : forwarded;
    return expansion.descend("trigger", trigger, () => {
      const includes = new Includes(this.repo, expansion);
      includes.addEntries(trigger.get("include"));
      const child = new PipelineReader(this.repo, new Config(includes, expansion), handedDown, this.depth + 1);
      this.children.push(child, ...child.children);
      return child.jobs;
    });
  }
}
