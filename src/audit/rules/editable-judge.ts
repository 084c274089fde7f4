import { baseName } from "../../repo/tree.ts";
import { FROM_DEFAULT_BRANCH } from "../boundary/oracle.ts";
import { gatingChecks } from "../edges/steps.ts";
import type { Control } from "../report.ts";
import { code, listOf } from "../wording.ts";
import { bypass, type Finder, type Raised } from "./rule.ts";

const REMEDY = "Give these paths an owner in CODEOWNERS, and require the owner's review in the branch rules.";

const NEW_FILE = bypass("judge-open-to-new-file", "note", "A new file can take over a tool's verdict", REMEDY);
const EDIT = bypass("judge-editable", "note", "A change can edit the files that judge it", REMEDY);

export const JUDGE_RULES = [NEW_FILE, EDIT];

export const findEditableJudges: Finder = ({ steps, mergeRules }) => {
  const isOpen = ({ owners }: Control): boolean => owners.length === 0 || mergeRules?.requiresOwnerReview !== true;
  const open = gatingChecks(steps)
    .filter(
      ({ reported }) =>
        reported.basis === "tool" &&
        reported.runsOn.beforeMerge &&
        !reported.runsOn.events.every((event) => FROM_DEFAULT_BRANCH.has(event)),
    )
    .flatMap(({ step, reported }) =>
      (reported.controls ?? []).filter(isOpen).map((control) => ({ step, reported, control })),
    );

  const missing = open.filter(({ control }) => !control.exists);
  const overriding = missing.filter(({ control }) => control.role === "configuration");
  const raise = (
    rule: Raised["rule"],
    group: typeof open,
    describe: (paths: string, tools: string) => string,
  ): Raised[] => {
    const [first] = group.toSorted(
      (a, b) =>
        Number(b.reported.kind === "test") - Number(a.reported.kind === "test") ||
        a.reported.chain.length - b.reported.chain.length,
    );
    if (!first) return [];
    const isOwned = group.every(({ control }) => control.owners.length > 0);
    const guard = !isOwned ? "" : mergeRules ? "; its owner's review is not required" : ", unless review is required";
    const message = describe(
      listOf(
        group.map(({ control }) =>
          code(control.exists && control.role !== "pipeline" ? control.path : baseName(control.path)),
        ),
        3,
        "or",
      ),
      listOf(
        group.map(({ reported }) => code(reported.tool)),
        3,
      ),
    );
    const remedy = isOwned ? "Require the code owners' review in the branch rules." : undefined;
    return [
      {
        rule,
        message: message + guard,
        remedy,
        edge: first.step.edge,
        at: first.reported.chain.at(-1) ?? first.step.edge.location,
        chain: first.reported.chain,
        key: group === overriding ? "settings" : rule === NEW_FILE ? "hook" : undefined,
      },
    ];
  };
  const isCode = ({ control }: (typeof open)[number]): boolean =>
    control.role === "hook" && /\.(py|rb|[cm]?[jt]s)$/.test(control.path) && /conftest|setup|helper/.test(control.path);
  return [
    ...raise(
      NEW_FILE,
      missing.filter(isCode),
      (paths, tools) => `a new ${paths} can make ${tools} exit 0 although tests fail`,
    ),
    ...raise(NEW_FILE, overriding, (paths, tools) => `a new ${paths} replaces the settings of ${tools}`),
    ...raise(
      EDIT,
      open.filter(({ control }) => control.exists),
      (paths) => `an edit to ${paths} changes what is run`,
    ),
  ];
};
