import type { Repo } from "../../repo/repo.ts";
import type { Location } from "../../repo/source.ts";
import type { Observed } from "../../trace/pipeline/index.ts";
import type { Hop } from "../../trace/trace.ts";
import type { TracedStep } from "../edges/steps.ts";
import type { MergeRules } from "../merge-rules.ts";
import type { Category, Edge, Severity } from "../report.ts";

export interface Rule {
  readonly id: string;
  readonly category: Category;
  /** The gravest that it can be. */
  readonly severity: Severity;
  readonly title: string;
  readonly remedy: string;
}

/** A finding before it is put in its reported form. */
export interface Raised {
  readonly rule: Rule;
  readonly severity?: Severity;
  readonly message: string;
  readonly edge: Edge;
  readonly at: Location;
  readonly chain?: readonly Hop[];
  readonly remedy?: string;
  /** The edge would be a check but for this. */
  readonly disarms?: boolean;
  /** Tells it from others of its rule at the same place. */
  readonly key?: string;
}

/** What the rules look at. */
export interface Subject {
  readonly repo: Repo;
  readonly steps: readonly TracedStep[];
  readonly edges: readonly Edge[];
  readonly observed: Observed;
  readonly mergeRules: MergeRules | undefined;
}

export type Finder = (subject: Subject) => Raised[];

const ruleOf =
  (category: Category) =>
  (id: string, severity: Severity, title: string, remedy: string): Rule => ({ id, category, severity, title, remedy });

export const falseGreen = ruleOf("false_green");
export const bypass = ruleOf("bypass");
export const gap = (id: string, title: string, remedy: string): Rule => ruleOf("gap")(id, "note", title, remedy);
