import { Data } from "../../repo/data.ts";
import { replaceInSource, type Source } from "../../repo/source.ts";
import { display, not, type Truth, Unknown } from "../../trace/value.ts";
import type { Decision } from "../pipeline.ts";
import { withText, withValue } from "../common/data.ts";
import type { Expansion } from "../common/expansion.ts";
import { every } from "../common/logic.ts";
import { evaluate, type Names } from "./evaluate.ts";
import { fromData, isOpen, itemsOf, toText, toTruth, type Value } from "./values.ts";

const PLACEHOLDER = /\$\{\{((?:[^'{}]|'[^']*')*)\}\}/g;

/** What a `${{ }}` expression can see. */
export interface Scope {
  /** `parameters` and the variables of the loops around it. */
  readonly names: ReadonlyMap<string, Value>;
  /** The variables that are defined so far, by lower-case name. */
  readonly variables: Map<string, string>;
  predefined(name: string): string | undefined;
  /** The `${{ if }}` blocks around it. */
  readonly guard: Decision;
}

function namesOf(scope: Scope): Names {
  const variables = (name: string): Value => scope.variables.get(name) ?? scope.predefined(name) ?? Unknown.input;
  return { value: (name) => (name === "variables" ? variables : scope.names.get(name)) };
}

/** The expression, if the text is one placeholder and nothing else. */
function soleExpression(text: string): string | undefined {
  const [first] = text.includes("${{") ? text.matchAll(PLACEHOLDER) : [];
  return first?.[0] === text.trim() ? first[1]?.trim() : undefined;
}

export function fillSource(source: Source, where: Data, scope: Scope, expansion: Expansion): Source {
  return replaceInSource(source, PLACEHOLDER, ([, expression = ""]) => {
    const text = toText(evaluate(expression, namesOf(scope)));
    expansion.spend(where, 1 + text.length / 10);
    return text;
  });
}

/** A scalar with its placeholders filled in. A lone placeholder may give a list or a map. */
export function fillScalar(data: Data, scope: Scope, expansion: Expansion): Data {
  if (typeof data.value !== "string" || !data.value.includes("${{")) return data;
  const expression = soleExpression(data.value);
  const value = expression === undefined ? "" : evaluate(expression, namesOf(scope));
  if (value instanceof Data) return value;
  if (value === null || typeof value === "boolean") return withValue(data, value);
  const items = itemsOf(value);
  if (items)
    return withValue(
      data,
      items.map((item) => withValue(data, toText(item))),
    );
  return withText(data, fillSource(data.source(), data, scope, expansion));
}

/** One expansion of the body of an `if`, `each` or `insert`. */
export interface Pass {
  readonly scope: Scope;
  /** Whether its own condition holds, whatever those around it do. */
  readonly taken: Truth;
  /** The map that `each` goes through. */
  readonly over?: Data;
}

const DIRECTIVE = /^(if|elseif|else|each|insert)(?![\w.[])(.*)$/s;

const directiveIn = (key: string): string[] => DIRECTIVE.exec(soleExpression(key) ?? "")?.slice(1) ?? [];

/** Whether a list item is a directive that gives any number of items, and not a map whose keys directives give. */
export function standsForItems(item: Data): boolean {
  const entries = item.entries();
  const givesItems = ([key, body]: [string, Data]): boolean => {
    const [keyword] = directiveIn(key);
    if (keyword === undefined || keyword === "insert") return false;
    return !body.isMap || (entries.length === 1 && keyword !== "each");
  };
  return entries.length > 0 && entries.every(givesItems);
}

/** Reads the directives among the keys of one map or the items of one list, in order, so that `else` has its `if`. */
export class Directives {
  private noneTaken: Truth = true;

  /** Undefined if the key is not a directive. */
  passes(key: string, body: Data, scope: Scope): Pass[] | undefined {
    const [keyword, rest = ""] = directiveIn(key);
    if (keyword === undefined) return undefined;
    if (keyword === "insert") return [{ scope, taken: true }];
    if (keyword === "each") return loop(rest, scope);
    if (keyword === "if") this.noneTaken = true;
    const truth = keyword === "else" || toTruth(evaluate(rest, namesOf(scope)));
    const taken = every([this.noneTaken, truth]);
    this.noneTaken = every([this.noneTaken, not(truth)]);
    const own: Decision = { holds: taken, at: body.at, text: display(key), deliberate: taken === false };
    const variables = taken === false ? new Map(scope.variables) : scope.variables;
    return [{ scope: { ...scope, variables, guard: narrow(scope.guard, own) }, taken }];
  }
}

export const narrow = (outer: Decision, inner: Decision): Decision =>
  outer.holds === false || inner.holds === true ? outer : inner;

function loop(header: string, scope: Scope): Pass[] {
  const [, name = "", expression = ""] = /^\s*(\w+)\s+in\s(.*)$/s.exec(header) ?? [];
  const collection = evaluate(expression, namesOf(scope));
  const bind = (value: Value): Scope => ({ ...scope, names: new Map(scope.names).set(name.toLowerCase(), value) });
  if (isOpen(collection)) return [{ scope: bind(Unknown.input), taken: undefined }];
  if (collection instanceof Data && collection.isMap) {
    return collection.entries().map(([key, value]) => {
      const pair = (part: string): Value => (part === "key" ? key : fromData(part === "value" ? value : undefined));
      return { scope: bind(pair), taken: true, over: collection };
    });
  }
  return (itemsOf(collection) ?? []).map((item) => ({ scope: bind(item), taken: true }));
}
