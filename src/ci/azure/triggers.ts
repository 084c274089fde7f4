import type { Data } from "../../repo/data.ts";
import { globMatcher, isTameGlob } from "../../repo/glob.ts";
import { Unknown } from "../../trace/value.ts";
import type { Trigger } from "../pipeline.ts";
import { isOff, isOn } from "../common/data.ts";
import { CHANGE_BRANCH, SOME_TEXT } from "../common/logic.ts";
import type { Occasion } from "../common/variants.ts";

/** Has a value when whoever starts the run can choose its parameters. */
export const CHOSEN_PARAMETERS = "parameters";

const isNone = (setting: Data | undefined): boolean => setting?.text() === "none" || isOff(setting);

function filtersOf(setting: Data | undefined): NonNullable<Trigger["filters"]> {
  const lists: [string, Data | undefined][] = [
    ["branches", setting?.isMap ? (setting.get("branches", "include") ?? plainList(setting.get("branches"))) : setting],
    ["branches-ignore", setting?.get("branches", "exclude")],
    ["paths", setting?.get("paths", "include")],
    ["paths-ignore", setting?.get("paths", "exclude")],
  ];
  return new Map(lists.flatMap(([name, list]) => (list ? [[name, { patterns: list.texts(), at: list.at }]] : [])));
}

const plainList = (data: Data | undefined): Data | undefined => (data?.isList ? data : undefined);

function admitsChangeBranch(filters: NonNullable<Trigger["filters"]>): boolean {
  const matches = (name: string): boolean | undefined =>
    filters.get(name)?.patterns.some((pattern) => {
      const glob = pattern.replace(/^refs\/heads\//, "").replace(/\*+/g, "*");
      return isTameGlob(glob) && globMatcher([glob], { bash: true })(CHANGE_BRANCH);
    });
  return matches("branches") !== false && matches("branches-ignore") !== true;
}

/** The ways in which a pipeline can start, with the predefined variables of each by lower-case name. */
export function occasionsOf(root: Data): Occasion[] {
  const occasion = (trigger: Trigger, reason: string, ref: string, more: Record<string, string> = {}): Occasion => {
    const values = new Map(Object.entries({ "build.reason": reason, "build.sourcebranch": ref, ...more }));
    return { trigger, value: (name) => values.get(name) };
  };
  const [pr, push, schedules] = [root.get("pr"), root.get("trigger"), root.get("schedules")];
  const occasions: Occasion[] = [];
  if (!isNone(pr)) {
    const trigger = { event: "pr", gatesChanges: true, at: (pr ?? root).at, filters: filtersOf(pr) };
    occasions.push(
      occasion(trigger, "PullRequest", `refs/pull/${SOME_TEXT}/merge`, { "build.sourcebranchname": "merge" }),
    );
  }
  if (!isNone(push)) {
    const filters = filtersOf(push);
    const reason = isOn(push?.get("batch")) ? `${Unknown.input}CI` : "IndividualCI";
    const trigger = { event: "push", gatesChanges: false, at: (push ?? root).at, filters };
    const tags = push?.get("tags");
    if (!tags || push?.get("branches")) {
      if (admitsChangeBranch(filters)) {
        const name = { "build.sourcebranchname": CHANGE_BRANCH.slice(CHANGE_BRANCH.indexOf("/") + 1) };
        occasions.push(occasion({ ...trigger, gatesChanges: true }, reason, `refs/heads/${CHANGE_BRANCH}`, name));
      }
      occasions.push(occasion(trigger, reason, `refs/heads/${SOME_TEXT}`));
    }
    if (tags)
      occasions.push(occasion({ event: "tag", gatesChanges: false, at: tags.at }, reason, `refs/tags/${SOME_TEXT}`));
  }
  if (schedules) {
    occasions.push(
      occasion({ event: "schedule", gatesChanges: false, at: schedules.at }, "Schedule", `refs/heads/${SOME_TEXT}`),
    );
  }
  // Any pipeline can be started from outside its file: by hand, by another pipeline or by a branch policy.
  const manual = { event: "manual", gatesChanges: false, at: root.at };
  return [...occasions, occasion(manual, SOME_TEXT, `refs/${SOME_TEXT}`, { [CHOSEN_PARAMETERS]: "yes" })];
}
