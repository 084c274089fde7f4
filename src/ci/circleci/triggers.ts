import type { Data } from "../../repo/data.ts";
import { Unknown } from "../../trace/value.ts";
import { CHANGE_BRANCH, SOME_TEXT } from "../common/logic.ts";
import type { Occasion } from "../common/variants.ts";

export const BRANCH = "pipeline.git.branch";
export const TAG = "pipeline.git.tag";

const PARAMETER_PREFIX = "pipeline.parameters.";

/**
 * The ways in which a workflow can start. `defaults` are the pipeline's parameters on a push; there are none for a
 * continued configuration, whose setup job chooses them.
 */
export function occasionsOf(workflow: Data, defaults: Data | undefined): Occasion[] {
  const occasion = (
    event: string,
    gatesChanges: boolean,
    values: Record<string, string>,
    { at } = workflow,
  ): Occasion => {
    const given = new Map(Object.entries(values));
    const parameter = (name: string): string | undefined =>
      event === "api" || !name.startsWith(PARAMETER_PREFIX)
        ? undefined
        : defaults?.get(name.slice(PARAMETER_PREFIX.length), "default")?.text();
    return { trigger: { event, gatesChanges, at }, value: (name) => given.get(name) ?? parameter(name) };
  };
  const schedule = workflow.get("triggers");
  if (schedule) return [occasion("schedule", false, { [BRANCH]: SOME_TEXT, [TAG]: "" }, schedule)];
  const pushed = { "pipeline.trigger_source": "webhook", "pipeline.schedule.name": "" };
  return [
    occasion("push", true, {
      ...pushed,
      [BRANCH]: CHANGE_BRANCH,
      [TAG]: "",
      "pipeline.git.branch.is_default": "false",
    }),
    occasion("push", false, { ...pushed, [BRANCH]: SOME_TEXT, [TAG]: "" }),
    occasion("tag", false, { ...pushed, [BRANCH]: "", [TAG]: SOME_TEXT }),
    // The API and scheduled pipelines choose their own ref and parameters.
    occasion("api", false, { [BRANCH]: Unknown.input, [TAG]: Unknown.input }),
  ];
}
