import { basename, resolve } from "node:path";
import type { Command } from "commander";
import { edgesAt } from "../audit/look-up.ts";
import { SCHEMA_VERSION } from "../audit/report.ts";
import type { Inquiry } from "../judge/index.ts";
import type { Probe, ProbeChoice } from "../probes/load.ts";
import type { Sampling } from "../probes/review.ts";
import { InputError } from "../repo/errors.ts";
import { openTree } from "../repo/open.ts";
import { hearingOf, type JudgeFlags, warn, withModelFlags } from "./judge-flags.ts";
import { wholeNumber } from "./numbers.ts";
import { INCONCLUSIVE, type PlainFormat, show, withPlainFormat } from "./output.ts";
import { withProbeFlags } from "./probe-flags.ts";
import { inquire, type SubjectFlags, withSubjectFlags } from "./subject.ts";

const EXAMPLES = `
Examples:
  groundwire probes mint --edge ci.yml:40
  groundwire probes list
  groundwire probes test --trust-probes
  groundwire probes audit ~/src/*/ --sample 30 --seed 7`;

const FOLDER = "the repository's root folder";

async function mint(
  folder: string,
  flags: SubjectFlags & PlainFormat & { edge?: string; dryRun?: boolean },
): Promise<void> {
  const { draftProbes, renderMinting, writeProbes } = await import("../probes/index.ts");
  const inquiry = await inquire(folder, flags);
  const { report } = inquiry.audit;
  const edges = flags.edge === undefined ? report.edges : edgesAt(flags.edge, report);
  if (flags.edge !== undefined && edges.length === 0)
    throw new InputError(`--edge: "${flags.edge}" is no edge's id, and no FILE:LINE that an edge holds`);
  const minting = draftProbes(inquiry, new Set(edges), basename(resolve(folder)));
  const written = flags.dryRun !== true;
  if (written) writeProbes(minting);
  show(flags, { schemaVersion: SCHEMA_VERSION, written, ...minting }, renderMinting(minting, written));
}

async function inForce(folder: string, choice: ProbeChoice): Promise<Probe[]> {
  const { loadProbes, REPOSITORY_PROBES } = await import("../probes/index.ts");
  const tree = openTree(folder);
  if (!choice.trustProbes && tree.kind(REPOSITORY_PROBES))
    warn(`${REPOSITORY_PROBES} is read only with --trust-probes`);
  return loadProbes(tree, choice);
}

async function list(folder: string, flags: ProbeChoice & PlainFormat): Promise<void> {
  const { renderList } = await import("../probes/index.ts");
  const all = await inForce(folder, flags);
  const probes = all.map(({ id, source, path, entry }) => ({ id, source, path, ...entry }));
  show(flags, { schemaVersion: SCHEMA_VERSION, probes }, renderList(all));
}

async function test(folder: string, flags: ProbeChoice & PlainFormat): Promise<void> {
  const { renderResults, testProbes } = await import("../probes/index.ts");
  const probes = testProbes(await inForce(folder, flags));
  show(flags, { schemaVersion: SCHEMA_VERSION, probes }, renderResults(probes));
  process.exitCode = Number(probes.some(({ passed }) => !passed));
}

async function audit(folders: string[], flags: SubjectFlags & PlainFormat & JudgeFlags & Sampling): Promise<void> {
  const { renderReview, reviewProbes } = await import("../probes/index.ts");
  const inquiries = new Map<string, Inquiry>();
  for (const folder of folders) inquiries.set(folder, await inquire(folder, flags));
  const review = await reviewProbes(inquiries, hearingOf(flags), flags, warn);
  show(flags, review, renderReview(review));
  process.exitCode = review.judged === 0 ? INCONCLUSIVE : Number(review.agreed < review.judged);
}

export function addProbesCommand(program: Command): void {
  const probes = program
    .command("probes")
    .description("teach groundwire the commands and actions that it does not know")
    .addHelpText("after", EXAMPLES);
  const add = (name: string, description: string): Command =>
    withPlainFormat(probes.command(name).description(description));

  withSubjectFlags(add("mint", "draft probes from the stored verdicts, into your own folder"))
    .argument("[dir]", FOLDER, ".")
    .option("--edge <target>", "only from this edge, as FILE:LINE or an id")
    .option("--dry-run", "show the drafts, and write nothing")
    .action(mint);
  withProbeFlags(add("list", "list the probes in force")).argument("[dir]", FOLDER, ".").action(list);
  withProbeFlags(add("test", "run each probe's examples")).argument("[dir]", FOLDER, ".").action(test);
  withModelFlags(withSubjectFlags(add("audit", "have a sample of decided steps judged again, with the verdict hidden")))
    .argument("[dirs...]", "the root folder of each repository", ["."])
    .option("--sample <n>", "how many steps", wholeNumber, 20)
    .option("--seed <text>", "the same seed draws the same sample", "1")
    .option("--traced", "also draw from the steps that tracing decided")
    .action(audit);
}
