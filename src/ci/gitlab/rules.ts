import picomatch from "picomatch/posix";
import type { Data } from "../../repo/data.ts";
import { globMatcher, isTameGlob } from "../../repo/glob.ts";
import type { Repo } from "../../repo/repo.ts";
import { display, equals, isKnown, not, type Truth, Unknown } from "../../trace/value.ts";
import { type Decision, YES } from "../pipeline.ts";
import { present } from "../common/data.ts";
import { allHold, every, isFilled, some } from "../common/logic.ts";
import { type Context, holds, matchesLiteral } from "./conditions.ts";
import { flatItems, isReference } from "./config.ts";
import { isMergeRequest, predefined, SOURCE_KEYWORDS, sourceOf } from "./triggers.ts";

export interface Selection {
  /** Whether the job, or pipeline, is created. */
  readonly decision: Decision;
  /** The rules that may be the one to create it. */
  readonly rules: readonly Data[];
}

/** After this many comparisons GitLab takes a pattern to match. */
const MAX_COMPARED_FILES = 50_000;

function matchesFile(pattern: string, repo: Repo): Truth {
  const { base, glob, isGlob } = picomatch.scan(pattern);
  if (!isGlob) return repo.kind(pattern) !== undefined;
  // For Ruby's `fnmatch`, only `**/` crosses folders.
  const matches = globMatcher([pattern.replace(/\*\*(?!\/)/g, "*")], { dot: true });
  let compared = 0;
  for (const path of repo.files(base, glob.includes("**/") ? undefined : glob.split("/").length)) {
    if (matches(path)) return true;
    if (++compared > MAX_COMPARED_FILES) return undefined;
  }
  return false;
}

function exists(clause: Data, repo: Repo): Truth {
  if (clause.get("project") || clause.get("regexp")) return undefined;
  const decide = (path: string): Truth =>
    isKnown(path) && isTameGlob(path) && !/\$|\/$/.test(path)
      ? repo.remember(exists, path, () => matchesFile(path, repo))
      : undefined;
  return some((clause.get("paths") ?? clause).texts().map(decide));
}

function applies(rule: Data, context: Context, repo: Repo): Truth {
  if (isReference(rule)) return undefined;
  const [condition, files] = [rule.get("if")?.text(), present(rule, "exists")];
  return every([
    condition === undefined || holds(condition, context),
    !files || exists(files, repo),
    present(rule, "changes") ? undefined : true,
  ]);
}

const isNever = (rule: Data): boolean => rule.get("when")?.text() === "never";

function describe(rule: Data): string {
  const condition = rule.get("if")?.text()?.trim();
  const clause = condition ?? ["changes", "exists"].find((key) => rule.get(key));
  return display([clause, isNever(rule) ? "when: never" : undefined].filter(Boolean).join(", "));
}

/** The first rule that applies decides, and without one nothing is created. */
export function selectByRules(list: Data, context: Context, repo: Repo): Selection {
  const written = flatItems(list);
  const candidates: Data[] = [];
  let settling: Data | undefined;
  for (const rule of written) {
    const truth = applies(rule, context, repo);
    if (truth !== false) candidates.push(rule);
    if (truth) {
      settling = rule;
      break;
    }
  }
  const rules = candidates.filter((rule) => !isNever(rule));
  const isCertain = settling !== undefined && rules.length === candidates.length;
  const shown = candidates[0] ?? written[0] ?? list;
  const decision: Decision = {
    holds: rules.length > 0 && (isCertain || undefined),
    at: shown.at,
    text: describe(shown) || "rules",
    origins: rules.length > 0 && !isCertain ? Unknown.input : undefined,
    // A file that is not there is a reason that the rule's author foresaw.
    deliberate: written.every((rule) => isNever(rule) || rule.get("exists")) || (settling && !settling.get("if")),
  };
  return { decision, rules };
}

function matchesRef(pattern: string, { trigger, isChild }: Context): Truth {
  const isSet = (name: string): Truth => isFilled(predefined(name, trigger) ?? "");
  if (pattern === "branches") return isSet("CI_COMMIT_BRANCH");
  if (pattern === "tags") return isSet("CI_COMMIT_TAG");
  if ([...SOURCE_KEYWORDS.values()].includes(pattern)) {
    return pattern === SOURCE_KEYWORDS.get(sourceOf(trigger)) || (isChild && pattern === "parent_pipelines");
  }
  if (isMergeRequest(trigger)) return false;
  const ref = predefined("CI_COMMIT_REF_NAME", trigger) ?? "";
  return pattern.startsWith("/") ? matchesLiteral(ref, pattern) : equals(ref, pattern);
}

/** For each key of an `only` or `except`, whether any of its entries matches. */
function policyClauses(policy: Data, context: Context): Truth[] {
  const clauses: [string, Data][] = policy.isMap ? policy.entries() : [["refs", policy]];
  return clauses.map(([key, list]) => {
    const entries = flatItems(list).map((entry) => entry.text() ?? Unknown.input);
    if (key === "variables") return some(entries.map((entry) => holds(entry, context)));
    if (key !== "refs") return undefined;
    return some(
      entries.map((entry) => {
        const [pattern = "", project] = entry.split("@");
        return every([matchesRef(pattern, context), project === undefined || undefined]);
      }),
    );
  });
}

/** Without `workflow:rules`, a job that says nothing else is `only: [branches, tags]`. */
export function selectByPolicy(job: Data, context: Context, hasWorkflowRules: boolean): Selection {
  const decide = (key: string, judge: (clauses: Truth[]) => Truth): Decision => {
    const policy = job.get(key);
    if (!policy) return YES;
    const text = `${key}: ${(policy.isMap ? policy.keys() : policy.texts()).join(", ")}`;
    return { holds: judge(policyClauses(policy, context)), at: policy.at, text: display(text) };
  };
  const byDefault: Decision = job.get("only") || hasWorkflowRules ? YES : { holds: !isMergeRequest(context.trigger) };
  return {
    decision: allHold(
      decide("only", every),
      decide("except", (clauses) => not(some(clauses))),
      byDefault,
    ),
    rules: [],
  };
}

/** The words of a job's conditions, among which are the pipeline sources that they name. */
export function conditionWords(job: Data): string[] {
  const policies = ["only", "except"].flatMap((key) => [job.get(key), job.get(key, "refs"), job.get(key, "variables")]);
  const texts = [...flatItems(job.get("rules")).map((rule) => rule.get("if")), ...policies.flatMap(flatItems)];
  return texts.flatMap((text) => text?.text()?.match(/[a-z_]+/g) ?? []);
}
