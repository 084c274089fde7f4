import type { Data } from "../../repo/data.ts";
import type { Location } from "../../repo/source.ts";
import { resolvePath, WORKSPACE_ROOT } from "../../trace/workspace.ts";

const checkoutsIn = (job: Data): Data[] =>
  (job.get("steps")?.items() ?? []).filter((step) => step.get("uses")?.text()?.startsWith("actions/checkout@"));

export const checkoutFolders = (job: Data): string[] =>
  checkoutsIn(job)
    .flatMap((step) => step.get("with", "path")?.texts() ?? [])
    .map((path) => resolvePath(WORKSPACE_ROOT, path));

const BASE_REF = /^(\$\{\{\s*github\.(sha|ref|ref_name)\s*\}\})?$/;
const BRINGS_OTHER_CODE =
  /\bgit\b.*\b(fetch|checkout|switch|merge|pull|apply|am|clone)\b|\bgh pr (checkout|diff)\b|download-artifact|^\.\//m;

/** The checkout that, under `pull_request_target`, leaves the job with the base branch and nothing of the change. */
export function checkoutOfBase(job: Data): Location | undefined {
  const checkouts = checkoutsIn(job);
  const isDefault = (step: Data): boolean =>
    BASE_REF.test(step.get("with", "ref")?.text() ?? "") && !step.get("with", "repository");
  const bringsChange = job
    .get("steps")
    ?.items()
    .some((step) => BRINGS_OTHER_CODE.test((step.get("run") ?? step.get("uses"))?.text() ?? ""));
  return checkouts.every(isDefault) && !bringsChange ? checkouts[0]?.at : undefined;
}
