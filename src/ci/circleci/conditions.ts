import type { Data } from "../../repo/data.ts";
import { display, equals, isKnown, not, type Truth, Unknown } from "../../trace/value.ts";
import { type Decision, YES } from "../pipeline.ts";
import { isOff, nameOf } from "../common/data.ts";
import { evaluateInfix, type InfixLanguage, type Operand } from "../common/infix.ts";
import { every, isFilled, matchesPattern, some } from "../common/logic.ts";
import type { Occasion } from "../common/variants.ts";
import { BRANCH, TAG } from "./triggers.ts";

export type LookUp = Occasion["value"];

export function truthy(value: Operand): Truth {
  return typeof value === "string" ? value !== "false" && isFilled(value) : value === true;
}

const same = (left: Operand, right: Operand): Truth => equals(String(left ?? ""), String(right ?? ""));

/** CircleCI's patterns must match the whole text. */
function matchesWhole(text: Operand, pattern: Operand): Truth {
  const body = String(pattern).replace(/^\/(.*)\/$/s, "$1");
  return /^\^?\.\*\$?$/.test(body) || matchesPattern(String(text ?? ""), `^(?:${body})$`);
}

const whenKnown =
  (compare: (left: string, right: string) => boolean) =>
  (left: Operand, right: Operand): Truth =>
    isKnown(`${left}${right}`) ? compare(String(left), String(right)) : undefined;

const LANGUAGE: InfixLanguage = {
  token: /"(?:\\.|[^"\\])*"|\/(?:\\.|[^/\\])*\/|[\w.\uFDD0-\uFDD8-]+|[=!<>]=|\S/g,
  and: "and",
  or: "or",
  not: "not",
  comparisons: new Map([
    ["==", same],
    ["!=", (left, right) => not(same(left, right))],
    ["matches", matchesWhole],
    ["starts-with", whenKnown((left, right) => left.startsWith(right))],
    ["contains", whenKnown((left, right) => left.includes(right))],
    ["<", whenKnown((left, right) => Number(left) < Number(right))],
    ["<=", whenKnown((left, right) => Number(left) <= Number(right))],
    [">", whenKnown((left, right) => Number(left) > Number(right))],
    [">=", whenKnown((left, right) => Number(left) >= Number(right))],
  ]),
  truthy,
};

/** The value of a name such as `pipeline.git.branch`, or of an expression over such names. */
export const evaluate = (expression: string, lookUp: LookUp): Operand =>
  evaluateInfix(expression, LANGUAGE, (token) => {
    if (/^"./s.test(token)) return token.slice(1, -1);
    if (token === "true" || token === "false") return token === "true";
    if (/^(\/.|\d)/.test(token)) return token;
    return /^\w/.test(token) ? (lookUp(token) ?? Unknown.input) : undefined;
  });

/** A logic statement whose placeholders are filled in. */
function statementHolds(statement: Data, lookUp: LookUp, executors: Data | undefined): Truth {
  const [operator, operand] = statement.entries()[0] ?? [];
  if (!operand) {
    if (statement.isList) return statement.items().length > 0;
    const text = statement.text() ?? "";
    if (/\b(pipeline|parameters)\.\w/.test(text)) return truthy(evaluate(text, lookUp));
    return statement.value !== 0 && !isOff(statement) && truthy(text);
  }
  const items = operand.items();
  const holds = (part: Data): Truth => statementHolds(part, lookUp, executors);
  switch (operator) {
    case "and":
      return items.length > 0 && every(items.map(holds));
    case "or":
      return some(items.map(holds));
    case "not":
      return not(holds(operand));
    case "equal": {
      const [first, ...others] = comparables(items, executors);
      return first !== undefined && every(others.map((other) => equals(first, other)));
    }
    case "matches":
      return matchesWhole(operand.get("value")?.text() ?? "", operand.get("pattern")?.text() ?? Unknown.input);
    default:
      return undefined;
  }
}

/** A parameter of type `executor` equals the map that defines the executor which it names. */
function comparables(items: readonly Data[], executors: Data | undefined): string[] {
  if (!items.some((item) => item.isMap || item.isList)) return items.map((item) => item.text() ?? "");
  const defined = items.map((item) => executors?.get(nameOf(item) ?? "") ?? item);
  return defined.map((item) => (item.isMap || item.isList ? JSON.stringify(item.plain()) : Unknown.input));
}

const writtenText = ({ span }: Data): string =>
  span.file.text.slice(span.valueStart, span.end).replace(/\s+/g, " ").trim();

/** The decision of a `when` or `unless`. With its parameters filled in, a false one is a switch that is set to off. */
export function decide(keyword: string, statement: Data | undefined, lookUp: LookUp, executors?: Data): Decision {
  if (!statement) return YES;
  const truth = statementHolds(statement, lookUp, executors);
  const holds = keyword === "unless" ? not(truth) : truth;
  const origins = holds === undefined ? Unknown.input : undefined;
  return {
    holds,
    origins,
    at: statement.at,
    text: `${keyword}: ${writtenText(statement)}`,
    deliberate: holds === false,
  };
}

function passes(filter: Data | undefined, ref: string): Truth {
  const matches = (key: string): Truth =>
    some(
      filter
        ?.get(key)
        ?.texts()
        .map((entry) => (/^\/.*\/$/s.test(entry) ? matchesWhole(ref, entry) : equals(ref, entry))) ?? [],
    );
  return every([!filter?.get("only") || matches("only"), not(matches("ignore"))]);
}

/** A job runs on every branch and on no tag, unless its filters say otherwise. */
export function decideFilters(filters: Data | undefined, lookUp: LookUp): Decision {
  const expression = filters?.text();
  if (expression !== undefined) {
    return { holds: truthy(evaluate(expression, lookUp)), at: filters?.at, text: display(expression) };
  }
  const [branch, tag] = [lookUp(BRANCH) ?? Unknown.input, lookUp(TAG) ?? Unknown.input];
  const tags = filters?.get("tags");
  const holds = some([
    every([isFilled(branch), passes(filters?.get("branches"), branch)]),
    every([isFilled(tag), tags !== undefined && passes(tags, tag)]),
  ]);
  return { holds, at: filters?.at, text: filters && `filters: ${writtenText(filters)}`, deliberate: holds === false };
}
