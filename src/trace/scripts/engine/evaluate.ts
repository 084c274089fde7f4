import type { Location, Source } from "../../../repo/source.ts";
import { not, Unknown } from "../../value.ts";
import { callMethod, invoke } from "./calls.ts";
import { evaluateTry, forEach, repeatWhile } from "./control.ts";
import { definedMember, external, libraryBase, member, setMember } from "./members.ts";
import { operate } from "./operators.ts";
import { awaitValue } from "./promises.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { type CallNode, type Node, type Pair, SELF, SUPER } from "./syntax.ts";
import {
  ABSENT,
  type Bag,
  bag,
  type Cell,
  cell,
  FALSE,
  isNil,
  joinAll,
  list,
  literal,
  NIL,
  numberOf,
  opaque,
  optionsOf,
  ownOrigin,
  repeatsOf,
  something,
  type Value,
} from "./values.ts";
import { noteDiscarded, noteTested } from "./losses.ts";
import { evaluateClass } from "./classes.ts";

/** Gives `target` its value. Undefined is an argument that was not passed. */
export function assign(run: Run, target: Node, given: Value | undefined, scope: Scope, declares: boolean): void {
  const value = given ?? NIL;
  if (target.kind === "name") {
    const known = declares ? scope.names.get(target.name) : scope.find(target.name);
    if (known && numberOf(run.read(known)) !== undefined) run.scalarChanges++;
    if (known) run.write(known, value);
    else scope.names.set(target.name, cell(value));
  } else if (target.kind === "member") {
    setMember(
      run,
      evaluate(run, target.object, scope),
      evaluate(run, target.key, scope),
      value,
      run.source.locate(target.at),
    );
  } else if (target.kind === "default") {
    const isMissing = !given || (isNil(given) && run.language.falsy === "zero");
    assign(run, target.target, isMissing ? evaluate(run, target.value, scope) : given, scope, declares);
  } else if (target.kind === "list") {
    const items = run.items(value);
    for (const [index, part] of target.parts.entries()) {
      const item = items.slice(0, index + 1).some(repeatsOf) ? run.derive(value) : items[index];
      if (part.kind === "spread") assign(run, part.value, list(items.slice(index)), scope, declares);
      else assign(run, part, item, scope, declares);
    }
  } else if (target.kind === "record") {
    for (const [key, part] of target.pairs)
      assign(run, part, key ? member(run, value, evaluate(run, key, scope), run.call.at) : value, scope, declares);
  }
}

export const evaluateAll = (run: Run, nodes: readonly Node[], scope: Scope): Value[] =>
  nodes.flatMap((node) =>
    node.kind === "spread" ? run.items(evaluate(run, node.value, scope)) : [evaluate(run, node, scope)],
  );

/** A new dictionary with the fields of these, later ones first in rank. */
export function mergeBags(run: Run, sources: readonly Value[]): Bag {
  const fields = new Map<string, Cell<Value>>();
  let missing: Bag["missing"];
  for (const source of sources.flatMap(optionsOf)) {
    if (source.type === "opaque") missing = () => opaque(ownOrigin(source));
    if (source.type !== "bag") continue;
    missing = source.missing ?? missing;
    for (const [name, field] of source.fields) if (run.read(field) !== ABSENT) fields.set(name, cell(run.read(field)));
  }
  return bag({}, { fields, missing });
}

function evaluateRecord(run: Run, pairs: readonly Pair[], scope: Scope): Bag {
  return mergeBags(
    run,
    pairs.map(([key, value]) => {
      const name = key && run.text(evaluate(run, key, scope));
      const held = evaluate(run, value, scope);
      return name === undefined ? held : bag({}, { fields: new Map([[name, cell(held)]]) });
    }),
  );
}

function lookUp(run: Run, name: string, scope: Scope, at: Location): Value {
  const known = scope.find(name);
  if (!known) return external(run, name, at);
  const value = run.read(known);
  const self = name === SUPER ? lookUp(run, SELF, scope, at) : undefined;
  // `super` is the object itself, seen as an instance of its class's bases.
  return self?.type === "bag" && value.type === "bag" && !self.isClass
    ? { ...self, parents: value.parents }
    : name === SUPER
      ? opaque()
      : value;
}

/** The method's name, where the receiver is the present object. */
export function implicitName(callee: Node): string | undefined {
  const isOnSelf = callee.kind === "member" && callee.object.kind === "name" && callee.object.name === SELF;
  return isOnSelf && callee.key.kind === "literal" ? String(callee.key.value) : undefined;
}

function evaluateCall(run: Run, node: CallNode, scope: Scope): Value {
  const { callee } = node;
  const at = run.source.locate(node.at);
  const target = evaluate(run, callee.kind === "member" ? callee.object : callee, scope);
  const key = callee.kind === "member" ? evaluate(run, callee.key, scope) : undefined;
  const values = evaluateAll(run, node.args, scope);
  const args = {
    values,
    named: node.named && evaluateRecord(run, node.named, scope),
    block: node.block && evaluate(run, node.block, scope),
    at,
  };
  const perform = (): Value => {
    if (!key) return invoke(run, target, args);
    if (key.type !== "literal" || typeof key.value !== "string") return invoke(run, member(run, target, key, at), args);
    // Ruby's call without a receiver falls back on the top level's methods, and then on Kernel's.
    const isImplicit = implicitName(callee) !== undefined && run.globals.find(SELF);
    if (!isImplicit || (target.type === "bag" && definedMember(run, target, key.value)))
      return callMethod(run, target, key.value, args);
    const main = lookUp(run, SELF, run.globals, at);
    const found = main.type === "bag" ? definedMember(run, main, key.value) : undefined;
    const isInherited =
      !found &&
      target.type === "bag" &&
      !run.language.calls.has(key.value) &&
      (libraryBase(target) ?? (key.value === "new" && target.isClass));
    if (isInherited) return callMethod(run, target, key.value, args);
    return invoke(
      run,
      found ?? external(run, key.value, at),
      /^(attr_|include$|extend$)/.test(key.value) ? { ...args, values: [target, ...values] } : args,
    );
  };
  return node.block ? run.until("break", perform) : perform();
}

function assumeTrue(run: Run, value: Value): Value {
  if (value.type !== "opaque") return value;
  if (!value.options) return { ...value, origin: something(value.origin).origin };
  return joinAll(
    value.options.filter((option) => run.truth(option) !== false),
    value.origin,
  );
}

export function evaluate(run: Run, node: Node, scope: Scope): Value {
  if (!run.state) return NIL;
  run.burn();
  const valueOf = (inner: Node): Value => evaluate(run, inner, scope);
  switch (node.kind) {
    case "literal":
      // A flag or count that is only set because of the failure stands for it.
      return literal(node.value, run.study.isReaction(run, node) && node.value !== 0 ? Unknown.report : undefined);
    case "name":
      return lookUp(run, node.name, scope, run.source.locate(node.at));
    case "template":
      return literal(node.parts.map((part) => run.text(valueOf(part))).join(""));
    case "list":
      return list(evaluateAll(run, node.parts, scope));
    case "record":
      return evaluateRecord(run, node.pairs, scope);
    case "derived":
      return run.derive(...evaluateAll(run, node.parts, scope));
    case "block": {
      const inner = node.scoped ? new Scope(scope) : scope;
      return node.parts.reduce<Value>((_, part) => evaluate(run, part, inner), NIL);
    }
    case "spread":
    case "default":
      return valueOf(node.value);
    case "not": {
      const value = valueOf(node.value);
      return run.verdict(not(run.truth(value)), value);
    }
    case "discard": {
      const { risks } = run;
      const before = risks.parsed;
      const value = valueOf(node.value);
      const at = run.source.locate(node.at);
      noteDiscarded(run, node.value, value, at);
      // A file that is parsed for no other purpose is parsed to see whether that fails.
      const isValidation = run.risks.parsed !== before && value.type === "opaque" && value.path === "%parsed";
      return isValidation
        ? run.branch(
            value,
            () => run.jump("throw", opaque(value.origin, "ParseError"), at),
            () => value,
          )
        : value;
    }
    case "await":
      return awaitValue(run, valueOf(node.value), run.source.locate(node.at));
    case "binary":
      return operate(run, node.operator, valueOf(node.left), valueOf(node.right));
    case "logical": {
      const left = valueOf(node.left);
      const right = (): Value => valueOf(node.right);
      const isDecided = run.truth(left) !== undefined;
      if (node.operator === "and") return run.branch(left, right, () => (isDecided ? left : FALSE));
      if (node.operator === "??") return run.branch(operate(run, "==", left, NIL), right, () => left);
      return run.branch(left, () => (isDecided ? left : assumeTrue(run, left)), right);
    }
    case "if": {
      const test = valueOf(node.test);
      if (run.state.fault && test.type === "literal" && test.origin === Unknown.report) noteTested(run, node.at);
      return run.branch(
        test,
        () => valueOf(node.yes),
        () => valueOf(node.no),
      );
    }
    case "each":
      return run.until("break", () => {
        forEach(run, run.items(valueOf(node.over)), (item) => {
          assign(run, node.target, item, scope, true);
          return run.until("continue", () => valueOf(node.body));
        });
        return node.exhausted ? valueOf(node.exhausted) : NIL;
      });
    case "while":
      return run.until("break", () =>
        repeatWhile(
          run,
          () => valueOf(node.test),
          () => {
            run.until("continue", () => valueOf(node.body));
            return node.step ? valueOf(node.step) : NIL;
          },
        ),
      );
    case "jump":
      return run.jump(node.how, valueOf(node.value), run.source.locate(node.at));
    case "assign": {
      const value = valueOf(node.value);
      if (run.state) assign(run, node.target, value, scope, node.declares);
      return value;
    }
    case "member":
      return member(run, valueOf(node.object), valueOf(node.key), run.source.locate(node.at));
    case "call":
      return evaluateCall(run, node, scope);
    case "function":
      return { type: "closure", node, scope, source: run.source };
    case "class":
      return evaluateClass(run, node, scope);
    case "try":
      return evaluateTry(run, node, scope);
  }
}

/** Evaluates a whole file or inline script, which `lower` reads once. */
export function evaluateSource(
  run: Run,
  lower: (source: Source) => Node,
  source: Source,
  scope: Scope,
  file?: string,
): Value {
  if (file !== undefined) run.files.set(source, file);
  const program = run.call.repo.remember(lower, source.text, () => lower(source));
  const outer = run.source;
  run.source = source;
  const value = run.until("return", () => evaluate(run, program, scope));
  run.source = outer;
  return value;
}
