import type { Activity, Basis, Check, Role } from "../trace/trace.ts";
import { display } from "../trace/value.ts";
import type { Edge } from "./report.ts";
import { chainText, code, listOf, sentence, shortLocation } from "./wording.ts";
import { withoutWorkspace } from "./runtime-text.ts";

export type Verdict = Pick<
  Edge,
  "class" | "producer" | "actorCanWrite" | "argument" | "confidence" | "relay" | "disarmed"
>;

const toolsOf = (checks: readonly Check[]): string => listOf(checks.map(({ tool }) => code(display(tool))));

/** How far each kind of verdict can be trusted to be about the repository. */
const CONFIDENCE: Partial<Record<Basis, number>> = { tool: 0.95, relay: 0.9, assertion: 0.8, run: 0.7 };

function anchored(checks: readonly [Check, ...Check[]]): Verdict {
  const [first] = checks;
  const relay = checks.every(({ basis }) => basis === "relay") || undefined;
  const path = (check: Check): string => {
    const through =
      check.fate.outcome === "gates" && check.fate.through ? `, raised at ${shortLocation(check.fate.through)}` : "";
    return `${code(display(check.tool))} (${chainText(check.chain)}${through})`;
  };
  const byTool = [...new Map(checks.toReversed().map((check) => [check.tool, check])).values()].reverse();
  return {
    class: "anchored",
    producer: relay ? "the results of other steps or jobs" : `the exit status of ${toolsOf(checks)}`,
    actorCanWrite: false,
    argument: relay
      ? "It fails when a check that it depends on has failed, and adds no evidence of its own."
      : `The job fails on a failure of ${listOf(byTool.map(path))}.`,
    confidence: CONFIDENCE[first.basis] ?? 0.8,
    relay,
  };
}

const SELF_PRODUCERS: Partial<Record<Basis, string>> = {
  model: "a language model",
  author: "a status that the change's author sets",
  rerecorded: "a comparison with values that the same code has just written",
};

const ROLE_PHRASES: Record<Role, string> = {
  provision: "sets up tools or dependencies",
  transport: "moves files",
  publish: "publishes",
  commit: "commits changes",
  report: "reports its results elsewhere, where they cannot fail the job",
  "read-reports": "reads the reports of earlier tests",
  bookkeeping: "does bookkeeping",
};

function plumbing(activities: readonly Activity[]): Verdict {
  const telling = activities.some(({ role }) => role !== "bookkeeping")
    ? activities.filter(({ role }) => role !== "bookkeeping")
    : activities;
  const doings = [...new Set(telling.map(({ role }) => role))].map(
    (role) =>
      `${ROLE_PHRASES[role]} (${listOf(telling.filter((item) => item.role === role).map(({ tool }) => code(display(tool))))})`,
  );
  return {
    class: "not_a_check",
    producer: "nothing that judges the repository",
    actorCanWrite: null,
    argument:
      doings.length > 0
        ? `Every command is understood and none is a check: it ${listOf(doings)}.`
        : "It only prints text or sets values.",
    confidence: 0.9,
  };
}

function whyNot({ fate, tool }: Check): string {
  if (fate.outcome === "gates") return "";
  if (fate.outcome === "untraced") return sentence(`${fate.doubt.detail} (${shortLocation(fate.doubt.at)})`);
  return `${code(display(tool))} ${fate.outcome === "lost" ? "cannot fail the job" : "never runs"}: ${fate.loss.detail} (${shortLocation(fate.loss.at)}).`;
}

const explain = (checks: readonly Check[]): string =>
  withoutWorkspace([...new Set(checks.map(whyNot))].slice(0, 3).join(" "));

/** The class of an edge, by the precedence of its checks. */
export function classify(checks: readonly Check[], activities: readonly Activity[]): Verdict {
  const gating = (...bases: Basis[]): Check[] =>
    bases.flatMap((basis) => checks.filter((check) => check.basis === basis && check.fate.outcome === "gates"));
  const isFilled = (list: Check[]): list is [Check, ...Check[]] => list.length > 0;

  const sound = gating("tool", "assertion", "run", "relay");
  if (isFilled(sound) && sound[0].basis === "tool") return anchored(sound);

  const own = checks.find(({ basis, fate }) =>
    basis === "model" ? fate.outcome !== "never_runs" : basis in SELF_PRODUCERS && fate.outcome === "gates",
  );
  if (own && (own.basis !== "author" || sound.length === 0)) {
    const { because } = own;
    return {
      class: "self_referential",
      producer: SELF_PRODUCERS[own.basis] ?? "",
      actorCanWrite: true,
      argument: display(
        `${sentence(because ? `${because.detail} (${shortLocation(because.at)})` : `${code(own.tool)} decides`)} Its verdict is not independent of the change's author.`,
      ),
      confidence: 0.85,
    };
  }
  if (isFilled(sound)) return anchored(sound);

  const open = checks.filter(({ fate }) => fate.outcome === "untraced");
  if (open.length > 0)
    return {
      class: "unknown",
      producer: `not established (${toolsOf(open)})`,
      actorCanWrite: null,
      argument: explain(open),
      confidence: 0.5,
    };
  if (checks.length === 0) return plumbing(activities);
  return {
    class: "not_a_check",
    producer: `${toolsOf(checks)}, whose status does not reach the job`,
    actorCanWrite: null,
    argument: explain(checks),
    confidence: 0.9,
  };
}
