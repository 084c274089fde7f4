import type { Repo } from "../../repo/repo.ts";
import type { Location } from "../../repo/source.ts";
import type { Observed } from "../../trace/pipeline/index.ts";
import type { Hop } from "../../trace/trace.ts";
import type { TracedStep } from "../edges.ts";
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
}

/** What the rules look at. */
export interface Subject {
  readonly repo: Repo;
  readonly steps: readonly TracedStep[];
  readonly observed: Observed;
}

export type Finder = (subject: Subject) => Raised[];

export const falseGreen = (id: string, severity: Severity, title: string, remedy: string): Rule => ({
  id,
  category: "false_green",
  severity,
  title,
  remedy,
});
