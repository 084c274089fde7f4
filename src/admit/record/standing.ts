import { code, count, listOf } from "../../audit/wording.ts";
import { gist } from "../judgement/reason.ts";
import type { AdmissionRecord, RowRecord } from "./record.ts";

type Facts = Omit<AdmissionRecord, "resolved" | "pending">;

const codes = (items: readonly string[]): string => listOf(items.map(code));
const lines = (...items: readonly (string | false | undefined)[]): string[] =>
  items.filter((item) => typeof item === "string");

function shownBy({ name, verdict, designated, tests, runs, loaded, controls }: RowRecord, isOnly: boolean): string[] {
  if (verdict !== "admitted") return [];
  const times = `in each of ${runs.length / 2} runs`;
  const corruptions = controls.filter(({ kind }) => kind === "corrupted_result").length;
  return lines(
    designated
      ? `The baseline fails ${code(designated.test)} ${times}: ${gist(designated.message)}`
      : `This control passes on the baseline ${times}.`,
    `The repair passes ${count(tests.length, "expected test")} ${times}, with none skipped or missing.`,
    isOnly && loaded && loaded.length > 0 && `The tests load the repair's own ${codes(loaded)}.`,
    isOnly &&
      controls.some(({ kind }) => kind === "canary") &&
      "Canaries in the tests' own process failed as they must.",
    corruptions > 0 && `The checker refused ${count(corruptions, "corrupted result")} of ${corruptions}.`,
  ).map((text) => (isOnly ? text : `${name}: ${text}`));
}

/** What the record establishes. */
export function resolvedBy({ rows, reasons, freeze, oracleAuthor }: Facts): string[] {
  const { projectFiles, environment } = freeze;
  const origins = {
    given: "that was given",
    prepared: "made from the baseline's lock file",
    machine: "of this machine",
  };
  return lines(
    ...rows.flatMap((row) => shownBy(row, rows.length === 1)),
    oracleAuthor === "baseline" && "The oracle is the baseline's own, older than the repair.",
    projectFiles.length > 0 &&
      projectFiles.every(({ same }) => same) &&
      "Lock and project files are the same on both sides.",
    !reasons.some((reason) => reason.code === "changed") &&
      `Both sides used the environment ${origins[environment.origin]}, and no hash changed during the run.`,
  );
}

/** What it leaves open, whatever its verdict. */
export function pendingOf({
  verdict,
  level,
  rows,
  freeze,
  sameAuthor,
  material,
  setAside,
  product,
  provenance,
}: Facts): string[] {
  const differing = freeze.projectFiles.filter(({ same }) => !same).map(({ path }) => path);
  const missing = [...freeze.baseline.missing, ...freeze.repair.missing];
  const controls = rows.flatMap((row) => row.controls);
  const isAdmitted = verdict === "admitted";
  const forAdmitted = lines(
    level === "in-process"
      ? "The tests share a process with the repair: an always-equal object, a hard-coded input or a patch aimed at this test would also pass."
      : "A repair that hard-codes these inputs would also pass.",
    rows.some(({ results }) => results === "lines") &&
      "Results were read from lines of text, which are easier to forge.",
    level === "in-process" && !controls.some(({ kind }) => kind === "canary") && "No canary ran: this runner has none.",
    !controls.some(({ kind }) => kind === "passes_on_both") &&
      "No test of the oracle passes on both sides, as a control.",
    rows.some(({ loaded }) => loaded?.length === 0) &&
      "No changed file was seen to be loaded; it may be data, or run in another process.",
    sameAuthor && "The oracle was written by the repair's own author.",
    material === "development" &&
      "This is development material, and no evidence of how the author does on unseen cases.",
    "A separate reviewer has yet to sign this record off.",
  );
  return lines(
    setAside.length > 0 &&
      `The repair's changes to ${codes(setAside)} were set aside, as tests or their settings; give what the tests need to --oracle, and what is product to --product.`,
    product.length > 0 && `${codes(product)} came from the repair, on the word of --product.`,
    ...(isAdmitted ? forAdmitted : []),
    differing.length > 0 && `The sides differ in ${codes(differing)}, yet shared one environment.`,
    isAdmitted &&
      freeze.unpinnedBuildRequirements.length > 0 &&
      `Build requirements are not pinned: ${codes(freeze.unpinnedBuildRequirements)}.`,
    missing.length > 0 && `The clone lacks ${codes(missing)}.`,
    provenance && "Provenance says where a release comes from, not how it behaves.",
  );
}
