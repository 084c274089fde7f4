import { joinSources, type Location, sliceSource, type Source, sourceAt } from "../../../../repo/source.ts";
import type { Call } from "../../../call.ts";
import { bounded, derivedFrom, equals, isKnown, originsOf, Unknown } from "../../../value.ts";
import type { Choose } from "../alternatives.ts";
import { wordsOf } from "../commands.ts";
import { substitutePattern, TEXT_FUNCTIONS } from "./functions.ts";
import { type Assignment, endOfReference, findOutsideReferences, joinContinued, splitArguments } from "./syntax.ts";
import type { Origin, Scope } from "./variables.ts";

/** make gives up with status 2, as on `$(error)`. */
export class MakeStops extends Error {}

/** What expansion needs from the run that it is part of. */
export interface Effects {
  readonly call: Call;
  readonly choose: Choose;
  /** The output of `$(shell)`. */
  capture(command: Source): string;
  /** Reads the text of `$(eval)` as part of the makefile. */
  evaluate(text: Source, scope: Scope): void;
  /** Whether a variable that nothing defines may have a value all the same. */
  mayBeSet(name: string): boolean;
}

/** However a makefile finds these, they name a compiler. */
const COMPILERS = new Map([
  ["CC", "cc"],
  ["CXX", "g++"],
]);

const PLAIN_NAME = /^[^\s$:]*$/;

const MAX_LIST = 1_000_000;

export class Expander {
  /** For each condition that was left to chance, the origins of its unknown values. */
  readonly undecided: string[] = [];
  private readonly expanding = new Set<string>();

  constructor(
    private readonly effects: Effects,
    /** The line being read or run. */
    public at: Location,
  ) {}

  text(text: string, scope: Scope): string {
    let result = "";
    let done = 0;
    for (let start = text.indexOf("$"); start >= 0; start = text.indexOf("$", done)) {
      const end = endOfReference(text, start);
      result += text.slice(done, start) + this.reference(text.slice(start, end), scope);
      done = end;
      if (result.length > MAX_LIST) return bounded(result);
    }
    return result + text.slice(done);
  }

  /** As `text`, keeping lines. What a `define` yields is placed in the `define`; any other value at its reference. */
  source(source: Source, scope: Scope): Source {
    const { text } = source;
    const parts: Source[] = [];
    let done = 0;
    for (let start = text.indexOf("$"); start >= 0; start = text.indexOf("$", done)) {
      parts.push(sliceSource(source, done, start));
      done = endOfReference(text, start);
      const at = (this.at = source.locate(start));
      const reference = joinContinued(sliceSource(source, start, done)).text;
      parts.push(this.cannedLines(reference, scope) ?? sourceAt(this.reference(reference, scope), at));
    }
    if (parts.length === 0) return source;
    const joined = joinSources([...parts, sliceSource(source, done)]);
    return joined.text.length > MAX_LIST ? sourceAt(bounded(joined.text), this.at) : joined;
  }

  variable(name: string, scope: Scope): string {
    const variable = scope.get(name);
    if (!variable) return !isKnown(name) || this.effects.mayBeSet(name) ? derivedFrom(name) : "";
    const value = variable.isRecursive ? this.once(name, () => this.text(variable.value, scope)) : variable.value;
    return COMPILERS.has(name) && !isKnown(value.slice(-1)) ? (COMPILERS.get(name) ?? value) : value;
  }

  /** Whether two texts are equal; where that is unknown, as this run supposes. */
  areEqual(left: string, right: string, written: string): boolean {
    const truth = equals(left, right);
    if (truth !== undefined) return truth;
    this.undecided.push(originsOf(left, right));
    return this.effects.choose(`${written}\0${left}\0${right}`, this.at);
  }

  /** Carries out an assignment in `target`, expanding in `scope` whatever is expanded at once. */
  assign(assignment: Assignment, origin: Origin, target: Scope, scope: Scope, body?: Source): void {
    const { operator, value, modifiers } = assignment;
    const name = this.text(assignment.name, scope).trim();
    const present = target.get(name);
    const set = (text: string, isRecursive: boolean, lines?: Source): void =>
      target.set(name, {
        value: text,
        isRecursive,
        origin: modifiers.includes("override") ? "override" : origin,
        body: lines,
      });
    if (modifiers.includes("export")) target.markExport(name, true);
    if (operator === "+=" && present) {
      const added = present.isRecursive ? value : this.text(value, scope);
      const joined = present.value === "" ? added : `${present.value} ${added}`;
      set(joined.length > MAX_LIST ? bounded(joined) : joined, present.isRecursive);
    } else if (operator === "!=") set(this.shell(value, scope), true);
    else if (operator.startsWith(":")) set(this.text(value, scope), false);
    else if (operator !== "?=" || !present) set(value, true, body);
  }

  private once<T>(name: string, expand: () => T): T {
    if (this.expanding.has(name)) throw new MakeStops(`the variable \`${name}\` refers to itself`);
    this.expanding.add(name);
    try {
      return expand();
    } finally {
      this.expanding.delete(name);
    }
  }

  private cannedLines(reference: string, scope: Scope): Source | undefined {
    const [, isCall, inner = ""] = /^\$[({](call\s+)?(.*)[)}]$/s.exec(reference) ?? [];
    const [name = "", ...args] = isCall ? splitArguments(inner) : [inner];
    const body = scope.get(name.trim())?.body;
    if (!body) return undefined;
    this.effects.call.tracer.spend();
    if (isCall) return this.source(body, this.parameters([name, ...args], scope));
    return this.once(name, () => this.source(body, scope));
  }

  private reference(reference: string, scope: Scope): string {
    if (reference === "$$") return "$";
    this.effects.call.tracer.spend(0.25);
    if (reference.length <= 2) return this.variable(reference.slice(1), scope);
    const inner = reference.slice(2, -1);
    if (PLAIN_NAME.test(inner)) return this.variable(inner, scope);
    const head = /^([a-z-]+)\s+/.exec(inner);
    const applied = head ? this.applied(head[1] ?? "", inner.slice(head[0].length), scope) : undefined;
    if (applied !== undefined) return applied;

    const colon = findOutsideReferences(inner, ":");
    const [, from, to = ""] =
      (colon < 0 ? null : /^([^=]*)=(.*)$/s.exec(this.text(inner.slice(colon + 1), scope))) ?? [];
    if (from === undefined) return this.variable(this.text(inner, scope), scope);
    const value = this.variable(this.text(inner.slice(0, colon), scope), scope);
    return from.includes("%") ? substitutePattern(from, to, value) : substitutePattern(`%${from}`, `%${to}`, value);
  }

  private applied(name: string, written: string, scope: Scope): string | undefined {
    const expand = (text = ""): string => this.text(text, scope);
    const plain = TEXT_FUNCTIONS.get(name);
    if (plain) return plain.apply(splitArguments(written, plain.arity).map(expand), this.effects.call);
    const nonEmpty = (arg = ""): string | undefined => {
      const value = expand(arg.trim());
      return this.areEqual(value.trim(), "", arg) ? undefined : value;
    };
    switch (name) {
      case "if": {
        const [condition, yes, no] = splitArguments(written, 3);
        return expand(nonEmpty(condition) === undefined ? no : yes);
      }
      case "or":
      case "and": {
        let value: string | undefined;
        for (const arg of splitArguments(written)) {
          value = nonEmpty(arg);
          if ((value !== undefined) === (name === "or")) break;
        }
        return value ?? "";
      }
      case "foreach": {
        const [variable, list, body = ""] = splitArguments(written, 3);
        const bound = expand(variable).trim();
        return wordsOf(expand(list))
          .map((word) => this.text(body, scope.binding([[bound, word]])))
          .join(" ");
      }
      case "let": {
        const [names, list, body = ""] = splitArguments(written, 3);
        const words = wordsOf(expand(list));
        const bound = wordsOf(expand(names)).map((variable, index, all): [string, string] => [
          variable,
          words.slice(index, index === all.length - 1 ? undefined : index + 1).join(" "),
        ]);
        return this.text(body, scope.binding(bound));
      }
      case "call": {
        const inner = this.parameters(splitArguments(written), scope);
        const callee = this.variable("0", inner).trim();
        const variable = scope.get(callee);
        return variable?.isRecursive ? this.text(variable.value, inner) : this.variable(callee, scope);
      }
      case "eval":
        this.effects.evaluate(this.source(sourceAt(written, this.at), scope), scope);
        return "";
      case "shell":
        return this.shell(written, scope);
      case "error":
        throw new MakeStops(expand(written));
      case "value":
        return scope.get(expand(written))?.value ?? "";
      case "origin": {
        const variable = expand(written).trim();
        return scope.get(variable)?.origin ?? (this.effects.mayBeSet(variable) ? Unknown.input : "undefined");
      }
      case "flavor": {
        const variable = scope.get(expand(written).trim());
        return variable ? (variable.isRecursive ? "recursive" : "simple") : "undefined";
      }
      default:
        return undefined;
    }
  }

  /** `$(0)`, `$(1)` and so on. Those of an enclosing call are hidden. */
  private parameters(args: readonly string[], scope: Scope): Scope {
    const bound = args.map((arg, index): [string, string] => [String(index), this.text(arg, scope)]);
    for (let index = args.length; scope.get(String(index)); index++) bound.push([String(index), ""]);
    return scope.binding(bound);
  }

  private shell(command: string, scope: Scope): string {
    return this.effects.capture(sourceAt(this.text(command, scope), this.at)).replaceAll("\n", " ");
  }
}
