import { type MergeRules, parseMergeRules } from "../audit/merge-rules.ts";
import { InputError } from "../repo/errors.ts";
import { get, gitHubAccess } from "./api.ts";

const PAGE_SIZE = 100;

/** The rulesets and the branch protection in force on `OWNER/NAME` or `OWNER/NAME@BRANCH`. */
export async function fetchMergeRules(target: string, access = gitHubAccess()): Promise<MergeRules> {
  const [, repository, named] = /^([\w-]+\/[\w.-]+)(?:@(.+))?$/.exec(target) ?? [];
  if (repository === undefined) throw new InputError(`"${target}" is not of the form OWNER/NAME or OWNER/NAME@BRANCH`);
  const base = `/repos/${repository}`;
  const branch = encodeURIComponent(named ?? (await get(access, base))?.get("default_branch")?.text() ?? "");

  // Only an admin may read the whole protection. The branch itself shows its required statuses to anyone.
  const protection =
    (await get(access, `${base}/branches/${branch}/protection`, [401, 403, 404])) ??
    (await get(access, `${base}/branches/${branch}`))?.get("protection");
  const parts =
    protection?.get("required_status_checks") || protection?.get("required_pull_request_reviews") ? [protection] : [];
  for (let page = 1, isFull = true; isFull; page++) {
    const rules = await get(access, `${base}/rules/branches/${branch}?per_page=${PAGE_SIZE}&page=${page}`);
    if (rules) parts.push(rules);
    isFull = rules?.items().length === PAGE_SIZE;
  }
  const all = parts.map(parseMergeRules);
  return {
    requiredStatuses: all.flatMap((rules) => rules.requiredStatuses),
    requiresOwnerReview: all.some((rules) => rules.requiresOwnerReview),
  };
}
