import type { Data } from "../../repo/data.ts";
import { isOff, mapChildren, present, withValue } from "../common/data.ts";
import { type Expansion, malformed } from "../common/expansion.ts";
import type { Includes } from "./includes.ts";

const KEYWORDS = new Set(
  "default include stages variables workflow spec image services cache before_script after_script".split(" "),
);
const INHERITED = ["before_script", "after_script", "tags", "image"];

/** A pipeline's files, merged, with `extends`, `!reference` and `default` worked out on demand. */
export class Config {
  /** The names of the includes that cannot be seen. */
  readonly outside: readonly string[];
  private readonly entries = new Map<string, Data>();
  private readonly includeRules = new Map<string, readonly Data[]>();
  private readonly written = new Map<string, [string, Data][]>();
  private readonly extended = new Map<string, Data>();
  private readonly unseenParents = new Map<string, string>();

  constructor(
    includes: Includes,
    readonly expansion: Expansion,
  ) {
    this.outside = includes.outside;
    for (const { root, rules } of includes.layers) {
      this.written.set(root.at.path, root.entries());
      for (const [name, value] of root.entries()) {
        const earlier = this.entries.get(name);
        this.includeRules.set(name, earlier ? [] : rules);
        this.entries.set(name, (earlier && expansion.attempt(() => this.merge(earlier, value))) ?? value);
      }
    }
  }

  /** Jobs and hidden jobs, as written. */
  definitions(): [string, Data][] {
    return [...this.entries].filter(([name]) => !KEYWORDS.has(name));
  }

  /** A top-level setting, such as `variables`. */
  setting(name: string): Data | undefined {
    const value = this.entries.get(name);
    return value && this.expansion.attempt(() => this.dereference(value));
  }

  /** A job with all that it inherits. */
  job(name: string, written: Data): Data {
    const own = this.dereference(this.extend(name, written));
    const inherits = own.get("inherit", "default");
    const job = new Map(own.entries().filter(([, value]) => value.value !== null));
    for (const key of INHERITED) {
      if (job.has(key) || isOff(inherits) || (inherits?.isList && !inherits.texts().includes(key))) continue;
      const fallback = present(this.entries.get("default"), key) ?? this.entries.get(key);
      if (fallback) job.set(key, this.dereference(fallback));
    }
    return withValue(written, job);
  }

  /** The conditional includes without which the job would not exist. */
  includedBy(name: string): readonly Data[] {
    return this.includeRules.get(name) ?? [];
  }

  /** A template that the job extends and that only an outside include can hold. */
  unseenParent(name: string): string | undefined {
    return this.unseenParents.get(name);
  }

  /** Whether a job that was read extends it or refers to it. */
  isUsed(name: string): boolean {
    return this.extended.has(name);
  }

  /** The name of the top-level entry in whose text a value is written. */
  ownerOf({ at, span }: Data): string | undefined {
    const holds = ([, { span: outer }]: [string, Data]): boolean => outer.start <= span.start && span.start < outer.end;
    return this.written.get(at.path)?.find(holds)?.[0];
  }

  /** Maps are merged at every depth, and anything else is replaced. */
  private merge(base: Data, over: Data): Data {
    if (!base.isMap || !over.isMap) return over;
    const merged = new Map(base.entries());
    this.expansion.spend(over, merged.size);
    for (const [key, value] of over.entries()) {
      const earlier = merged.get(key);
      merged.set(key, earlier ? this.merge(earlier, value) : value);
    }
    return withValue(over, merged);
  }

  private extend(name: string, written: Data): Data {
    let result = this.extended.get(name);
    if (!result) {
      const parents = written.get("extends")?.items() ?? [];
      const inherit = (): Data[] => parents.flatMap((parent) => this.parent(name, parent) ?? []);
      const bases = parents.length > 0 ? this.expansion.enter(name, written, inherit) : [];
      result = [...bases, written].reduce((base, over) => this.merge(base, over));
      this.extended.set(name, result);
    }
    return result;
  }

  private parent(child: string, mention: Data): Data | undefined {
    const name = mention.text() ?? "";
    const written = this.entries.get(name);
    if (!written && this.outside.length === 0)
      throw malformed(mention, `\`${child}\` extends \`${name}\`, which is not defined`);
    const parent = written && this.extend(name, written);
    const unseen = written ? this.unseenParents.get(name) : name;
    if (unseen !== undefined) this.unseenParents.set(child, unseen);
    return parent;
  }

  /** Replaces each `!reference`. One that only an outside include can answer stays as it is. */
  private dereference(data: Data): Data {
    this.expansion.spend(data);
    return isReference(data) ? this.follow(data) : mapChildren(data, (child) => this.dereference(child));
  }

  private follow(reference: Data): Data {
    const [name = "", ...keys] = reference.texts();
    const written = this.entries.get(name);
    const target = written && this.extend(name, written).get(...keys);
    if (target) return this.expansion.enter(describeReference(reference), reference, () => this.dereference(target));
    if (this.outside.length > 0) return reference;
    throw malformed(reference, `\`${describeReference(reference)}\` points to nothing`);
  }
}

export const isReference = (data: Data): boolean => data.tag === "!reference";

export const describeReference = (reference: Data): string => `!reference [${reference.texts().join(", ")}]`;

/** The items of a list that anchors and references have nested. */
export const flatItems = (data: Data | undefined): Data[] =>
  data && isReference(data)
    ? [data]
    : (data?.items().flatMap((item) => (item.isList ? flatItems(item) : [item])) ?? []);
