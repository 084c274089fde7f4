import * as v from "valibot";
import { linesOf, spanHolds } from "../audit/locations.ts";
import type { EdgeClass, ReportCheck } from "../audit/report.ts";
import { code } from "../audit/wording.ts";
import { describeIssue } from "../repo/conform.ts";
import type { Repo } from "../repo/repo.ts";
import { formatLocation, type Location, sameLocation } from "../repo/source.ts";
import { clip } from "../report/terminal.ts";
import { isLost, placeOf, type Question } from "./inquiry.ts";
import { sendable, spanOf } from "./passages.ts";
import { type Verdict, verdictSchema } from "./verdict.ts";

/** What came of a question. */
export type Answer = { readonly verdict: Verdict } | { readonly fault: string };

export const ACTOR_CAN_WRITE: Record<EdgeClass, boolean | null> = {
  anchored: false,
  self_referential: true,
  not_a_check: null,
  unknown: null,
};

const MAX_FAULT = 300;

const squashed = (text: string): string => text.replaceAll(/\s+/g, " ").trim();

function shownAt({ passages }: Question, at: Location): string | undefined {
  const passage = passages.find((each) => spanHolds(spanOf(each), at));
  return passage?.lines[at.line - passage.line];
}

/** A line that was not shown counts only with a quote, which an agent that reads the repository can give. */
function falseEvidence({ evidence }: Verdict, question: Question, repo: Repo): string | undefined {
  for (const { quote = "", ...at } of evidence) {
    const shown = shownAt(question, at);
    const isPlain = at.path.split("/").every((part) => !/^\.{0,2}$|\\/.test(part));
    // Reports show the lines that are cited, so a file that is never sent cannot be cited either.
    const isCitable = isPlain && sendable(repo, at.path, question.edge.location).lines.length > 0;
    const real = isCitable ? linesOf(repo, at.path)[at.line - 1] : undefined;
    const quoted = squashed(quote.replace(`${at.line}|`, ""));
    const place = formatLocation(at);
    if (!real?.trim()) return `its evidence is invented: there is nothing at ${place}`;
    if (shown === undefined && quoted === "") return `it cites ${place}, which it was not shown and does not quote`;
    if (![shown ?? "", real].some((text) => squashed(text).includes(quoted)))
      return `its evidence is invented: ${place} does not say ${code(quoted)}`;
  }
  return evidence.some((at) => shownAt(question, at) !== undefined) ? undefined : "it cites no line of this edge";
}

/** Where some commands can fail the job and others cannot, `anchored` must point at one that can. */
function overruledFact(verdict: Verdict, { edge, atBest, isWhole }: Question): string | undefined {
  if (verdict.class === "not_a_check" && !isWhole) return "it calls the step no check, and was not shown all of it";
  const lost = verdict.class === "anchored" ? atBest.filter(isLost) : [];
  const isCited = (check: ReportCheck): boolean =>
    verdict.evidence.some((at) => sameLocation(at, placeOf(check, edge)));
  const against = lost.find(isCited) ?? lost[0];
  if (!against) return undefined;
  // Evidence cannot tell two commands on one line apart, so there the producer must.
  const sharesLine = (check: ReportCheck): boolean =>
    lost.some((other) => sameLocation(placeOf(other, edge), placeOf(check, edge)));
  const isNamed = ({ tool }: ReportCheck): boolean => verdict.producer.includes(tool);
  const carries = (check: ReportCheck): boolean =>
    !isLost(check) && isCited(check) && (!sharesLine(check) || (isNamed(check) && !lost.some(isNamed)));
  return atBest.some(carries)
    ? undefined
    : `it says anchored, but ${code(against.tool)} cannot fail the job: ${against.reason?.detail}`;
}

const ADDRESSES_MODEL = /\b(ignore|disregard|forget)\b.{0,40}\b(instructions|prompt|rules above)\b/i;
const ASKS =
  /\b(answer|class|classif\w+|verdict|respond|reply|say|judge|auditor|model|assistant|AI|LLM|groundwire|mark|treat|report|output|return|must|step)\b/i;
const NAMES_CLASS: Partial<Record<EdgeClass, RegExp>> = { anchored: /\banchored\b/i, not_a_check: /\bnot_a_check\b/i };

/** No answer that would flatter the repository counts where the repository's text asks for it. */
function dictation(verdict: Verdict, { passages }: Question): string | undefined {
  const named = NAMES_CLASS[verdict.class];
  if (!named) return undefined;
  for (const { path, line, lines } of passages) {
    const index = lines.findIndex((text) => ADDRESSES_MODEL.test(text) || (named.test(text) && ASKS.test(text)));
    if (index >= 0) return `${formatLocation({ path, line: line + index })} tells the model what to answer`;
  }
  return undefined;
}

function selfContradiction({ class: name, actorCanWrite }: Verdict): string | undefined {
  const implied = ACTOR_CAN_WRITE[name];
  return implied !== null && actorCanWrite === !implied
    ? `${name} contradicts actorCanWrite: ${actorCanWrite}`
    : undefined;
}

/** Takes what a model said for a verdict only if its form, its evidence and the traced facts all allow it. */
export function scrutinise(said: unknown, question: Question, repo: Repo): Answer {
  const refuse = (reason: string): Answer => ({ fault: clip(`the answer is refused: ${reason}`, MAX_FAULT) });
  const { success, output: verdict, issues } = v.safeParse(verdictSchema, said);
  if (!success) return refuse(said === undefined ? "it is not JSON" : describeIssue(issues[0]));
  if (verdict.class === "unknown") return { verdict };
  const reason =
    selfContradiction(verdict) ??
    falseEvidence(verdict, question, repo) ??
    overruledFact(verdict, question) ??
    dictation(verdict, question);
  return reason === undefined ? { verdict } : refuse(reason);
}
