import type { Location } from "../../repo/source.ts";
import { Unknown } from "../../trace/value.ts";
import type { Trigger } from "../pipeline.ts";
import { CHANGE_BRANCH, SOME_TEXT } from "../common/logic.ts";

const MERGE_REQUEST = "merge_request_event";
const EXTERNAL_PULL_REQUEST = "external_pull_request_event";

/** The word that `only` and `except` have for each pipeline source. */
export const SOURCE_KEYWORDS: ReadonlyMap<string, string> = new Map([
  [MERGE_REQUEST, "merge_requests"],
  [EXTERNAL_PULL_REQUEST, "external_pull_requests"],
  ["push", "pushes"],
  ["schedule", "schedules"],
  ["web", "web"],
  ["api", "api"],
  ["trigger", "triggers"],
  ["pipeline", "pipelines"],
  ["parent_pipeline", "parent_pipelines"],
  ["chat", "chat"],
  ["external", "external"],
  ["webide", "webide"],
  ["ondemand_dast_scan", "ondemand_dast_scans"],
  ["security_orchestration_policy", "security_orchestration_policies"],
]);

const USUAL_SOURCES = new Set([MERGE_REQUEST, "push", "schedule", "web"]);

/** Every way to start a pipeline that the conditions can tell apart. A rare source counts only if they name it. */
export function possibleTriggers(at: Location, conditionWords: ReadonlySet<string>): Trigger[] {
  const rare = [...SOURCE_KEYWORDS]
    .filter(
      ([source, keyword]) => !USUAL_SOURCES.has(source) && (conditionWords.has(source) || conditionWords.has(keyword)),
    )
    .map(([event]) => ({ event, gatesChanges: event === EXTERNAL_PULL_REQUEST, at }));
  return [
    ...[MERGE_REQUEST, "push"].map((event) => ({ event, gatesChanges: true, at })),
    ...["push", "tag", "schedule", "web"].map((event) => ({ event, gatesChanges: false, at })),
    ...rare,
  ];
}

export const sourceOf = ({ event }: Trigger): string => (event === "tag" ? "push" : event);

export const isMergeRequest = ({ event }: Trigger): boolean => event === MERGE_REQUEST;

/** Whoever starts such a pipeline chooses its branch or tag, and can override any variable. */
export const isStartedByHand = (trigger: Trigger): boolean => !trigger.gatesChanges && sourceOf(trigger) !== "push";

/** A predefined variable that depends on the trigger: null if it is not set, and undefined for any other name. */
export function predefined(name: string, trigger: Trigger): string | null | undefined {
  const { event, gatesChanges } = trigger;
  const isChange = event === "push" && gatesChanges;
  const ref = isChange ? CHANGE_BRANCH : SOME_TEXT;
  if (name.startsWith("CI_MERGE_REQUEST_")) {
    if (event !== MERGE_REQUEST) return null;
    return /_(I?ID|TITLE|BRANCH_NAME|EVENT_TYPE)$/.test(name) ? SOME_TEXT : Unknown.input;
  }
  if (name.startsWith("CI_EXTERNAL_PULL_REQUEST_")) return event === EXTERNAL_PULL_REQUEST ? SOME_TEXT : null;
  switch (name) {
    case "CI_PIPELINE_SOURCE":
      return sourceOf(trigger);
    case "CI_COMMIT_TAG":
      if (isStartedByHand(trigger)) return Unknown.input;
      return event === "tag" ? SOME_TEXT : null;
    case "CI_COMMIT_BRANCH":
      if (isStartedByHand(trigger)) return Unknown.input;
      return event === "tag" || event === MERGE_REQUEST ? null : ref;
    case "CI_COMMIT_REF_NAME":
      return ref;
    case "CI_COMMIT_REF_SLUG":
      return ref.replace("/", "-");
    case "CI_COMMIT_REF_PROTECTED":
      return isChange ? "false" : SOME_TEXT;
    case "CI_DEFAULT_BRANCH":
      return isChange ? "main" : SOME_TEXT;
    default:
      return undefined;
  }
}
