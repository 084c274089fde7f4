import type { Data } from "../../repo/data.ts";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import { sourceAt } from "../../repo/source.ts";
import { either, Unknown } from "../../trace/value.ts";
import { type Decision, YES } from "../pipeline.ts";
import { present, withValue } from "../common/data.ts";
import type { Expansion } from "../common/expansion.ts";
import type { Occasion } from "../common/variants.ts";
import { Directives, fillScalar, fillSource, narrow, type Pass, type Scope, standsForItems } from "./interpolate.ts";
import { templatePath } from "./locate.ts";
import { bindParameters } from "./parameters.ts";
import { CHOSEN_PARAMETERS } from "./triggers.ts";
import { declaredVariables } from "./variables.ts";

/** The kind of template that the items under a key may call. A parameter such as `testSteps` says so by its name. */
const sectionUnder = (key: string): string =>
  key === "variables" ? key : (/(stages|jobs|steps)$/i.exec(key)?.[0].toLowerCase() ?? "");

const POOL_KEYS = new Set(["pool", "vmImage", "image", "demands", "os"]);

const without = (map: Data, key: string): [string, Data][] => map.entries().filter(([name]) => name !== key);

/** Unfolds a pipeline's `${{ }}` expressions and local templates, as the service does before a run starts. */
export class Templates {
  /** The files that were read as templates. */
  readonly files = new Set<string>();
  /** The bodies of the `${{ if }}` blocks that do not hold. */
  readonly leftOut: { readonly body: Data; readonly guard: Decision }[] = [];
  private readonly guards = new Map<Data, Decision>();

  constructor(
    private readonly repo: Repo,
    private readonly expansion: Expansion,
    private readonly predefined: Occasion["value"],
  ) {}

  /** An `extends` or `template` key that is left in the result names something outside the repository. */
  pipeline(root: Data): Data {
    const scope: Scope = { names: new Map(), variables: new Map(), predefined: this.predefined, guard: YES };
    const areChosen = (): boolean => this.predefined(CHOSEN_PARAMETERS) !== undefined;
    return this.extended(this.file(root, bindParameters(root, undefined, areChosen), scope), scope);
  }

  /** Undecided for a list item under an `${{ if }}` that may or may not hold. */
  guardOf(item: Data): Decision {
    return this.guards.get(item) ?? YES;
  }

  private file(root: Data, parameters: Data, outer: Scope): Data {
    const body = withValue(root, new Map(without(root, "parameters")));
    return this.expand(body, { ...outer, names: new Map([["parameters", parameters]]) });
  }

  private extended(root: Data, outer: Scope): Data {
    const call = root.get("extends");
    const scope = { ...outer, variables: new Map([...outer.variables, ...declaredVariables(root.get("variables"))]) };
    const base = call && this.template(call, scope, (file) => this.extended(file, scope));
    if (!base) return root;
    const variables = withValue(
      root,
      [root, base].flatMap((part) => part.get("variables")?.items() ?? []),
    );
    return withValue(root, new Map([...without(root, "extends"), ...base.entries(), ["variables", variables]]));
  }

  /** Undefined if the template is not one of this repository's. */
  private template<T>(call: Data, scope: Scope, use: (file: Data) => T): T | undefined {
    const mention = call.get("template");
    const path = mention && templatePath(this.repo, mention);
    if (path === undefined) return undefined;
    this.files.add(path);
    // A template may call itself until a condition stops it, but here branches that may not be taken are followed too.
    const isEndless = !scope.guard.holds && this.expansion.isInside(`${path}?`);
    const root = (isEndless ? undefined : this.repo.data(path)) ?? withValue(call, null);
    const parameters = bindParameters(root, call.get("parameters"), () => false);
    return this.expansion.descend(scope.guard.holds ? path : `${path}?`, call, () =>
      use(this.file(root, parameters, scope)),
    );
  }

  private expand(data: Data, scope: Scope, section = ""): Data {
    this.expansion.spend(data);
    if (data.isMap) return this.expandMap(data, scope, section);
    if (data.isList) return withValue(data, this.expandItems(data, scope, section));
    const filled = fillScalar(data, scope, this.expansion);
    return filled.isList ? withValue(data, this.place(filled.items(), scope, section)) : filled;
  }

  /** The passes through a directive's body that may be taken. */
  private taken(passes: readonly Pass[], body: Data, section: string): Pass[] {
    for (const { scope, taken } of passes) {
      this.expansion.spend(body);
      if (taken === false) this.leftOut.push({ body: this.expand(body, scope, section), guard: scope.guard });
    }
    return passes.filter(({ taken }) => taken !== false);
  }

  private expandItems(list: Data, scope: Scope, section: string): Data[] {
    const directives = new Directives();
    return list.items().flatMap((item) => {
      if (standsForItems(item)) {
        return item.entries().flatMap(([key, body]) => {
          const passes = this.taken(directives.passes(key, body, scope) ?? [], body, section);
          return passes.flatMap((pass) => this.expandItems(body, pass.scope, section));
        });
      }
      const expanded = this.expand(item, scope);
      return this.place(item.isList ? [expanded] : expanded.items(), scope, section);
    });
  }

  /** Puts expanded items into a list. One that names a local template gives way to the template's items. */
  private place(items: readonly Data[], scope: Scope, section: string): Data[] {
    return items.flatMap((item) => {
      this.expansion.spend(item);
      if (item.isMap && item.keys().length === 0) return [];
      const guard = narrow(scope.guard, this.guardOf(item));
      const isCall = section !== "" && item.get("template") !== undefined;
      const placed = (isCall ? this.inline(item, { ...scope, guard }, section) : undefined) ?? [item];
      if (section === "variables") return placed.map((entry) => define(entry, guard, scope.variables));
      return guard.holds ? placed : placed.map((entry) => this.guarded(entry, guard));
    });
  }

  private inline(call: Data, scope: Scope, section: string): Data[] | undefined {
    const read = (): { items: Data[] | undefined } => ({
      items: this.template(call, scope, (file) => present(file, section)?.items() ?? []),
    });
    // A branch that is not taken may name a file that is absent.
    const result = scope.guard.holds === false ? orUndefined(read) : this.expansion.attempt(read);
    return result ? result.items : [];
  }

  private guarded(item: Data, guard: Decision): Data {
    const copy = item.isMap ? withValue(item, item.value) : item;
    this.guards.set(copy, guard);
    return copy;
  }

  private expandMap(map: Data, outer: Scope, section: string): Data {
    const mayDefine = section !== "variables" && map.keys().some((key) => key === "variables" || key.startsWith("${{"));
    const scope = mayDefine ? { ...outer, variables: new Map(outer.variables) } : outer;
    const entries = new Map<string, Data>();
    const copied = this.addEntries(entries, map, { scope, taken: true }, section);
    // A template that copies a step or job key by key gives back that one, written where it was.
    return copied ? this.guarded(withValue(copied, entries), this.guardOf(copied)) : withValue(map, entries);
  }

  /** Returns the map whose entries an `each` copied first, if any. */
  private addEntries(
    entries: Map<string, Data>,
    map: Data,
    { scope, taken, over }: Pass,
    section: string,
  ): Data | undefined {
    const directives = new Directives();
    const isVariable = section === "variables";
    let copied: Data | undefined;
    for (const [key, value] of map.entries()) {
      const passes = directives.passes(key, value, scope);
      for (const pass of this.taken(passes ?? [], value, section)) {
        if (entries.size === 0) copied ??= pass.over;
        const body = fillScalar(value, pass.scope, this.expansion);
        this.addEntries(entries, body, { over, ...pass, taken: taken && pass.taken }, section);
      }
      if (passes) continue;
      const name = fillSource(sourceAt(key, map.at), value, scope, this.expansion).text;
      const expanded = originalOf(this.expand(value, scope, sectionUnder(name)), over?.get(name));
      // Of two agent pools, either one tells the system.
      const settled =
        taken || (POOL_KEYS.has(name) && !isVariable)
          ? expanded
          : perhaps(expanded, entries.get(name)?.text() ?? (isVariable ? Unknown.input : undefined));
      entries.set(name, settled);
      if (isVariable) scope.variables.set(name.toLowerCase(), settled.text() ?? "");
    }
    return copied;
  }
}

/** Text that a loop has copied unchanged keeps the lines on which it was written. */
const originalOf = (value: Data, source: Data | undefined): Data => (source?.value === value.value ? source : value);

/** A value that may or may not have replaced another. */
function perhaps(value: Data, earlier: string | undefined): Data {
  const text = value.text();
  return text === undefined || earlier === undefined ? value : withValue(value, either(text, earlier));
}

/** Makes an item's variables visible to later expressions, and gives them as a map. */
function define(item: Data, guard: Decision, variables: Map<string, string>): Data {
  const entries = new Map<string, Data>();
  for (const [name, text] of declaredVariables(item)) {
    const value = guard.holds === undefined ? either(text, variables.get(name) ?? Unknown.input) : text;
    if (guard.holds !== false) variables.set(name, value);
    entries.set(name.toUpperCase(), withValue(item, value));
  }
  return withValue(item, entries);
}
