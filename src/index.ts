import { auditTree } from "./audit/index.ts";
import { parseMergeRules } from "./audit/merge-rules.ts";
import type { Report } from "./audit/report.ts";
import type { FleetOptions, FleetResult } from "./fleet/library.ts";
import { parseJson } from "./repo/json.ts";
import { openTree } from "./repo/open.ts";
import { fileSource } from "./repo/source.ts";

export type * from "./audit/report.ts";
export type { Change, DiffReport } from "./diff/change.ts";
export { diffRevisions as diff } from "./diff/index.ts";
export type { FleetOptions, FleetResult };
export { InputError } from "./repo/errors.ts";
export type { Location } from "./repo/source.ts";

export interface AuditOptions {
  /** A git revision to read in place of the files in the folder. */
  readonly rev?: string;
  /** A GitHub ruleset or branch protection, as its API gives it. */
  readonly rules?: object;
}

/**
 * Says, for every CI step of the repository in `folder`, whether a defect can turn it red. Runs none of its code.
 * @throws InputError if the folder or revision does not exist, or the rules or waivers are malformed.
 */
export function audit(folder = ".", { rev, rules }: AuditOptions = {}): Report {
  const mergeRules = rules && parseMergeRules(parseJson(fileSource("rules", JSON.stringify(rules))));
  return auditTree(openTree(folder, rev), { mergeRules });
}

/** Audits folders and git URLs on several threads, and yields each one's report or error in the order given. */
export async function* auditFleet(targets: readonly string[], options: FleetOptions = {}): AsyncGenerator<FleetResult> {
  yield* (await import("./fleet/library.ts")).auditFleet(targets, options);
}
