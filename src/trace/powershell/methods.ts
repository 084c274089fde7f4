import { type Location, sourceAt } from "../../repo/source.ts";
import { isKnown, Unknown } from "../value.ts";
import { answer, negate } from "../windows/answers.ts";
import type { Run } from "../windows/run.ts";
import { resolvePath } from "../workspace.ts";
import { mutate, withEntry } from "./assignments.ts";
import { exiting, throwing } from "./errors.ts";
import { evaluateAll } from "./expressions.ts";
import { invokeBlock, runBlockOn } from "./functions.ts";
import { forEachItem } from "./loops.ts";
import { applyBinary } from "./operators.ts";
import { entriesOf, joinPath, leafOf, parentOf } from "./properties.ts";
import { compile } from "./scripts.ts";
import { capture, deriving, type Outcome, type State } from "./state.ts";
import type { MethodCall } from "./syntax/tree.ts";
import {
  collected,
  isBlock,
  isList,
  isTable,
  itemsOf,
  linesOf,
  reshaped,
  textOf,
  truthOf,
  unknownFrom,
  type Value,
} from "./values.ts";

const TEXT_METHODS = new Map<string, (text: string, first: string, second: string) => Value>([
  ["tolower", (text) => text.toLowerCase()],
  ["tolowerinvariant", (text) => text.toLowerCase()],
  ["toupper", (text) => text.toUpperCase()],
  ["contains", (text, part) => text.includes(part)],
  ["startswith", (text, part) => text.startsWith(part)],
  ["endswith", (text, part) => text.endsWith(part)],
  ["split", (text, separator) => text.split(separator || " ")],
  ["replace", (text, before, after) => text.split(before).join(after)],
]);

const LIST_TYPE = /collections\..*list/;

/** What `New-Object` or `::new()` gives. */
export const construct = (type: string, args: readonly Value[]): Value =>
  LIST_TYPE.test(type.toLowerCase()) ? [] : unknownFrom(...args);

const PREDICATE = /(?:contains|startswith|endswith|equals|ismatch)$/;

const unknownResult = (method: string, ...operands: readonly Value[]): Value =>
  PREDICATE.test(method) ? { origins: unknownFrom(...operands) } : unknownFrom(...operands);

const withoutValue = (states: readonly State[]): Outcome[] => states.map((state) => ({ state, value: [] }));

export function callMethod(run: Run, state: State, call: MethodCall): Outcome[] {
  const parts = evaluateAll(run, state, [call.target, call.name, ...call.args]);
  return deriving(parts, (next, [owner = null, written = null, ...args]) => {
    const name = textOf(written).toLowerCase();
    if (call.target.kind === "type") return callStatic(run, next, `${call.target.name}::${name}`, args, call.at);
    return (
      callWithEffect(run, next, call, owner, name, args) ?? [{ state: next, value: computeMethod(owner, name, args) }]
    );
  });
}

function computeMethod(owner: Value, name: string, args: readonly Value[]): Value {
  const [first = null, second = null] = args;
  if (isTable(owner) && name === "getenumerator") return entriesOf(owner);
  if (isTable(owner) && name === "containskey") {
    const key = textOf(first).toLowerCase();
    return (
      owner.entries.has(key) ||
      answer(owner.rest === undefined && isKnown(key) ? false : undefined, key, owner.rest ?? "")
    );
  }
  if (isList(owner) && name === "contains") return applyBinary("-ccontains", owner, first);
  if (args.length === 0 && name === "trim") return textOf(owner).trim();
  if (args.length === 0 && name === "tostring") return textOf(owner);
  if (name === "toarray" || name === "getnewclosure") return owner;
  if (name === "where") return reshaped(owner);
  const isConcrete = typeof owner === "string" && isKnown(owner + textOf(args));
  return (
    (isConcrete ? TEXT_METHODS.get(name)?.(owner, textOf(first), textOf(second)) : undefined) ??
    unknownResult(name, owner, args)
  );
}

function callWithEffect(
  run: Run,
  state: State,
  { target, at }: MethodCall,
  owner: Value,
  name: string,
  args: readonly Value[],
): Outcome[] | undefined {
  const [first = null, second = null] = args;
  const collect = (produce: (start: State) => State[]): Outcome[] =>
    capture(state, produce).map((end) => ({ ...end, value: collected(end.value) }));
  if (isBlock(owner) && name.startsWith("invoke")) {
    const invocation = { name: "", args: args.map((value) => ({ value })), at };
    return collect((start) => invokeBlock(run, start, owner, invocation));
  }
  if (isBlock(first) && name === "foreach") {
    return collect((start) =>
      forEachItem(run, start, itemsOf(owner), (next, item) => runBlockOn(run, next, first, item)),
    );
  }
  switch (name) {
    case "add":
    case "addrange": {
      const grown = args.length > 1 ? withEntry(owner, first, second) : applyBinary("+", itemsOf(owner), first);
      return withoutValue(mutate(run, state, target, grown, at));
    }
    case "setshouldexit":
      return withoutValue(exiting(run, state, first, "halt", at));
    case "throwterminatingerror":
      return withoutValue(throwing(run, state, at));
    case "downloadstring":
      return [{ state, value: run.trace(state, ["curl", textOf(first)], at).stdout ?? Unknown.fetched }];
    default:
      return undefined;
  }
}

function callStatic(run: Run, state: State, method: string, args: readonly Value[], at: Location): Outcome[] {
  const [first = null, second = null] = args;
  const text = textOf(first);
  const giving = (value: Value): Outcome[] => [{ state, value }];
  switch (method) {
    case "string::isnullorempty":
      return giving(negate(truthOf(text)));
    case "string::isnullorwhitespace":
      return giving(negate(truthOf(text.trim())));
    case "io.path::combine":
      return giving(joinPath(args));
    case "io.path::getfullpath":
      return giving(resolvePath(state.cwd, text));
    case "io.path::getfilename":
      return giving(leafOf(text));
    case "io.path::getdirectoryname":
      return giving(parentOf(text));
    case "io.file::exists":
    case "io.directory::exists":
      return giving(run.exists(state, text, "-e", at));
    case "io.file::readalltext":
    case "io.file::readalllines":
    case "io.file::readallbytes":
      return giving(run.read(state, text));
    case "io.file::writealltext":
    case "io.file::appendalltext":
      return withoutValue([run.write(state, text, textOf(second), method.includes("append"), at)]);
    case "io.file::writealllines":
    case "io.file::appendalllines":
      return withoutValue([run.write(state, text, linesOf(itemsOf(second)), method.includes("append"), at)]);
    case "environment::getenvironmentvariable":
      return giving(args.length > 1 ? Unknown.input : (run.variable(state, text) ?? null));
    case "environment::setenvironmentvariable":
      return withoutValue([run.setVariable(state, text, textOf(second))]);
    case "environment::exit":
      return withoutValue(exiting(run, state, first, "halt", at));
    case "scriptblock::create":
      return giving(isKnown(text) ? compile(run, state, sourceAt(text, at)) : text);
    case "diagnostics.process::start":
    case "diagnostics.process::new":
      run.doubt(state, at, "unsupported-syntax", "a program that is started through .NET is not followed");
      return giving(Unknown.input);
    default:
      return giving(method.endsWith("::new") ? construct(method, args) : unknownResult(method, ...args));
  }
}
