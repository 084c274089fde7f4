import { type MergeRules, parseMergeRules } from "../audit/merge-rules.ts";
import type { Data } from "../repo/data.ts";
import { InputError } from "../repo/errors.ts";
import { parseJson } from "../repo/json.ts";
import { fileSource } from "../repo/source.ts";

export interface GitHubAccess {
  readonly apiUrl: string;
  readonly token: string | undefined;
}

const TIME_OUT_MS = 20_000;
const PAGE_SIZE = 100;

/** Undefined where GitHub answers with one of the `optional` statuses. */
async function get(
  { apiUrl, token }: GitHubAccess,
  path: string,
  optional: readonly number[] = [],
): Promise<Data | undefined> {
  const url = `${apiUrl.replace(/\/$/, "")}${path}`;
  const headers = {
    accept: "application/vnd.github+json",
    "user-agent": "groundwire",
    ...(token ? { authorization: `Bearer ${token}` } : {}),
  };
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIME_OUT_MS) }).catch((error: Error) => {
    throw new InputError(
      `${url} could not be reached: ${error.cause instanceof Error ? error.cause.message : error.message}`,
    );
  });
  if (optional.includes(response.status)) return undefined;
  if (!response.ok)
    throw new InputError(
      `${url} answered ${response.status}${token ? "" : "; a private repository needs GITHUB_TOKEN"}`,
    );
  return parseJson(fileSource(url, await response.text()));
}

/** The rulesets and the branch protection in force on `OWNER/NAME` or `OWNER/NAME@BRANCH`. */
export async function fetchMergeRules(target: string, access: GitHubAccess): Promise<MergeRules> {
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
