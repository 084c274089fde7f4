import { type Profile, profileOf } from "../audit/boundary/profile.ts";
import { type Setting, settingsOf } from "../audit/boundary/settings.ts";
import type { TracedStep } from "../audit/edges/steps.ts";
import type { Audit } from "../audit/index.ts";

import { append } from "../collections.ts";
import type { Repo } from "../repo/repo.ts";
import type { Observation } from "../trace/pipeline/observation.ts";
import type { Check } from "../trace/trace.ts";
import { isKnown } from "../trace/value.ts";
import { resolvePath, Workspace } from "../trace/workspace.ts";

/** One command of one step with one outcome, and what it is, whatever the step is called and wherever it stands. */
export class Guard {
  readonly seen: Observation[] = [];
  private found: { profile: Profile; settings: Setting[]; inputs: string[] } | undefined;

  constructor(
    readonly check: Check,
    readonly step: TracedStep,
    readonly repo: Repo,
  ) {}

  /** Guards of one family can stand in for each other. A bare assertion has no name but its text. */
  get family(): string {
    const { tool, kind, basis, argv } = this.check;
    return basis === "tool" || basis === "rerecorded" || kind === "drift"
      ? `${tool} ${kind}`
      : `${tool} ${kind} ${argv.slice(1).find((arg) => !arg.startsWith("-")) ?? ""}`;
  }

  get isSound(): boolean {
    return this.check.fate.outcome === "gates" && ["tool", "assertion", "run"].includes(this.check.basis);
  }

  /** The runs in which a change meets it before a merge. */
  get early(): Observation[] {
    return this.seen.filter(({ run }) => run.trigger.gatesChanges);
  }

  get profile(): Profile {
    return this.details().profile;
  }

  get settings(): readonly Setting[] {
    return this.details().settings;
  }

  /** The repository paths that it is pointed at: its folder, unless it names others. */
  get inputs(): readonly string[] {
    return this.details().inputs;
  }

  private details(): NonNullable<Guard["found"]> {
    if (this.found) return this.found;
    const { check, repo } = this;
    const profile = profileOf(repo, check);
    const workspace = new Workspace(repo);
    const operands = check.argv.filter(
      (arg, index) =>
        index > 0 &&
        isKnown(arg) &&
        !arg.startsWith("-") &&
        !TAKES_OTHER_PATH.test(check.argv[index - 1] ?? "") &&
        !SUBCOMMAND.test(index === 1 && check.tool !== "pytest" ? arg : ""),
    );
    const named = operands.flatMap((arg) => {
      const path = workspace.repoPath(resolvePath(check.cwd, arg.replace(/\/?\.\.\.$|::.*|\/?[^/]*[*{].*/, "") || "."));
      return path !== undefined && path !== profile.configFile && repo.kind(path) ? path : [];
    });
    return (this.found = {
      profile,
      settings: settingsOf(check, profile.config),
      inputs: named.length > 0 ? named : [profile.folder],
    });
  }
}

/** Flags whose value is a path and no input. */
const TAKES_OTHER_PATH =
  /^(-[cCforIp]|--(config|exclude|ignore|output|out|cov|rcfile|rootdir|manifest|project|report|require|target|dir|source|include|deselect|junit|cache|settings)[\w-]*)$/;
/** A subcommand may share its name with a folder. */
const SUBCOMMAND = /^(test|build|check|lint|run|docs?|bench|spec)$/;

/** The guards of an audit by family. */
export function guardsOf({ steps, repo }: Audit): Map<string, Guard[]> {
  const families = new Map<string, Guard[]>();
  for (const step of steps) {
    const own = new Map<string, Guard>();
    for (const observation of step.observations) {
      for (const check of observation.checks) {
        const key = `${check.key} ${check.basis} ${check.fate.outcome}`;
        const guard = own.get(key) ?? new Guard(check, step, repo);
        own.set(key, guard);
        guard.seen.push(observation);
      }
    }
    for (const guard of own.values()) append(families, guard.family, guard);
  }
  return families;
}

export const isWithin = (path: string, folder: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`);
