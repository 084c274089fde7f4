import { equals, isKnown, not, type Truth, Unknown } from "../../trace/value.ts";
import type { Trigger } from "../pipeline.ts";
import { evaluateInfix, type InfixLanguage, type Operand } from "../common/infix.ts";
import { isFilled, matchesPattern } from "../common/logic.ts";
import { isStartedByHand, predefined } from "./triggers.ts";
import { RUNNER_VARIABLES, type Variables } from "./variables.ts";

/** What a condition can see when a pipeline is created. */
export interface Context {
  readonly trigger: Trigger;
  readonly isChild: boolean;
  readonly variables: Variables;
}

function truthy(value: Operand): Truth {
  return typeof value === "string" ? isFilled(value) : value === true;
}

function same(left: Operand, right: Operand): Truth {
  if (typeof left === "string" && typeof right === "string") return equals(left, right);
  // Unknown text may stand for a variable that is not set.
  const mayBeNull = (value: Operand): boolean => typeof value === "string" && truthy(value) === undefined;
  return mayBeNull(left) || mayBeNull(right) ? undefined : left === right;
}

/** Matches against a pattern written as `/body/flags`. */
export function matchesLiteral(subject: Operand, literal: Operand): Truth {
  const [, body, flags = ""] = /^\/(.*)\/([a-zA-Z]*)$/s.exec(String(literal)) ?? [];
  return body === undefined ? undefined : matchesPattern(String(subject ?? ""), body, flags.includes("i"));
}

const LANGUAGE: InfixLanguage = {
  token: /"[^"]*"|'[^']*'|\/(?:\\.|[^/\\])+\/[a-zA-Z]*|\$?\w+|\$\{\w+\}|[=!][=~]|&&|\|\||\S/g,
  and: "&&",
  or: "||",
  not: "!",
  comparisons: new Map([
    ["==", same],
    ["!=", (left, right) => not(same(left, right))],
    ["=~", matchesLiteral],
    ["!~", (left, right) => not(matchesLiteral(left, right))],
  ]),
  truthy,
};

function variable(name: string, { trigger, isChild, variables }: Context): Operand {
  if (isChild && name === "CI_PIPELINE_SOURCE") return "parent_pipeline";
  const given = predefined(name, trigger);
  if (given !== undefined) return given;
  const written = RUNNER_VARIABLES.get(name) ?? (isStartedByHand(trigger) ? undefined : variables.get(name));
  return written === undefined || /\$[\w{]/.test(written) ? Unknown.input : written;
}

function operand(token: string, context: Context): Operand | undefined {
  if (/^\$./.test(token)) return variable(token.replace(/[${}]/g, ""), context);
  if (/^["']./s.test(token)) return token.slice(1, -1);
  if (/^\/./.test(token) || !isKnown(token)) return token;
  if (token === "true" || token === "false") return token === "true";
  return token === "null" ? null : undefined;
}

/** Evaluates the text of `rules:if` or `only:variables`. */
export const holds = (expression: string, context: Context): Truth =>
  truthy(evaluateInfix(expression, LANGUAGE, (token) => operand(token, context)));
