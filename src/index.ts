import type { Admission, AdmitOptions, SpecInput } from "./admit/index.ts";
import { type AuditSettings, auditTree } from "./audit/index.ts";
import { parseMergeRules } from "./audit/merge-rules.ts";
import type { Report } from "./audit/report.ts";
import type { DrillOptions } from "./drill/index.ts";
import type { DrillReport } from "./drill/report.ts";
import type { FleetOptions, FleetResult } from "./fleet/library.ts";
import type { ImproveReport } from "./improve/report.ts";
import type { RunOptions } from "./improve/setup.ts";
import type { Hearing } from "./judge/index.ts";
import type { ProbeChoice } from "./probes/load.ts";
import type { Provenance, ProvenanceOptions } from "./provenance/index.ts";
import { parseJson } from "./repo/json.ts";
import { openTree } from "./repo/open.ts";
import { fileSource } from "./repo/source.ts";
import type { Tree } from "./repo/tree.ts";

export type { Admission, AdmissionRecord, AdmitOptions, SpecInput } from "./admit/index.ts";
export type * from "./audit/report.ts";
export type { Change, DiffReport } from "./diff/change.ts";
export { diffRevisions as diff } from "./diff/index.ts";
export type { Drill, DrillReport, Trial } from "./drill/report.ts";
export type { DrillOptions, FleetOptions, FleetResult, Hearing, ProbeChoice };
export type { Finding as ImproveFinding } from "./improve/finding.ts";
export type { ImproveReport, StatusReport, TaskReport } from "./improve/report.ts";
export type { RunOptions as ImproveOptions };
export type { Provenance, ProvenanceOptions };
export { InputError } from "./repo/errors.ts";
export type { Location } from "./repo/source.ts";

export interface AuditOptions {
  /** A git revision to read in place of the files in the folder. */
  readonly rev?: string;
  /** A GitHub ruleset or branch protection, as its API gives it. */
  readonly rules?: object;
}

function subjectOf(folder: string, { rev, rules }: AuditOptions): [Tree, AuditSettings] {
  const mergeRules = rules && parseMergeRules(parseJson(fileSource("rules", JSON.stringify(rules))));
  return [openTree(folder, rev), { mergeRules }];
}

/**
 * Says, for every CI step of the repository in `folder`, whether a defect can turn it red. Runs none of its code.
 * @throws InputError if the folder or revision does not exist, or the rules or waivers are malformed.
 */
export const audit = (folder = ".", options: AuditOptions = {}): Report => auditTree(...subjectOf(folder, options));

async function taughtSubjectOf(folder: string, options: AuditOptions & ProbeChoice): Promise<[Tree, AuditSettings]> {
  const { teacherOf } = await import("./probes/teacher.ts");
  const [tree, settings] = subjectOf(folder, options);
  return [tree, { ...settings, reviser: teacherOf(options)(tree) }];
}

/** As `audit`, with the user's probes, and with `trustProbes` the repository's. */
export const auditWithProbes = async (folder = ".", options: AuditOptions & ProbeChoice = {}): Promise<Report> =>
  auditTree(...(await taughtSubjectOf(folder, options)));

/**
 * As `auditWithProbes`, and sends the edges that stay open to a model. The user's settings fill in what is not given.
 * @throws InputError without an address and a model. A request that fails is listed in the report's `judge`.
 */
export async function judge(folder = ".", options: AuditOptions & ProbeChoice & Hearing = {}): Promise<Report> {
  const { Inquiry, judgeReport } = await import("./judge/index.ts");
  const inquiry = new Inquiry(...(await taughtSubjectOf(folder, options)));
  return judgeReport(inquiry, options, folder, (message) => process.emitWarning(message));
}

/** Audits folders and git URLs on several threads, and yields each one's report or error in the order given. */
export async function* auditFleet(targets: readonly string[], options: FleetOptions = {}): AsyncGenerator<FleetResult> {
  yield* (await import("./fleet/library.ts")).auditFleet(targets, options);
}

/**
 * Says whether one protected test fails before a fix, for the stated reason, and passes after it. `spec` is a spec, or
 * the path of its file. The tests run in the sandbox.
 * @throws InputError if the spec is malformed, what it names is not there, or the machine has no sandbox.
 */
export async function admit(spec: SpecInput | string, options: AdmitOptions = {}): Promise<Admission> {
  const admission = await import("./admit/index.ts");
  return admission.admit(typeof spec === "string" ? admission.readSpec(spec) : admission.specFrom(spec), options);
}

/**
 * Gives each check of the repository in `folder` a defect, runs its step in the sandbox, and says whether it went red.
 * @throws InputError if the folder does not exist, the selection matches no check, or the machine has no sandbox.
 */
export const drill = async (folder = ".", options: DrillOptions = {}): Promise<DrillReport> =>
  (await import("./drill/index.ts")).drillRepository(folder, options);

/**
 * Finds, repairs and proves at most five independent fixes, and with `publish` proposes them. Agents and checks run in
 * the sandbox, and the checkout is only read.
 * @throws InputError if an option is wrong, the state cannot be trusted, or the machine has no sandbox.
 */
export const improve = async (options: RunOptions = {}): Promise<ImproveReport> =>
  (await import("./improve/index.ts")).improve(options);

/**
 * Says which release first holds a commit and, if asked, whether its published files come from that release's tag.
 * @throws InputError if the folder is no repository, the commit is not in it, or an option is wrong.
 */
export const provenance = async (folder: string, commit: string, options?: ProvenanceOptions): Promise<Provenance> =>
  (await import("./provenance/index.ts")).traceProvenance(folder, commit, options);
