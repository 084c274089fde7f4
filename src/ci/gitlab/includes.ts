import { posix } from "node:path";
import type { Data } from "../../repo/data.ts";
import type { Repo } from "../../repo/repo.ts";
import { replaceInSource, sourceAt } from "../../repo/source.ts";
import { parseYamlDocuments } from "../../repo/yaml.ts";
import { isKnown, Unknown } from "../../trace/value.ts";
import { mapChildren, present, textEntries, withText, withValue } from "../common/data.ts";
import { type Expansion, malformed } from "../common/expansion.ts";

const OUTSIDE_KINDS = ["remote", "template", "component", "project", "artifact"];
const INPUT = /\$\[\[\s*inputs\.([\w-]+)([^\]|]*(?:\][^\]|]+)*)(\|[^\]]*)?\]\]/g;

/** One file's top-level entries, with the `rules` of each include on the way to it. */
export interface Layer {
  readonly root: Data;
  readonly rules: readonly Data[];
}

/** The name of what an `include` entry takes from outside the repository; undefined for a local file. */
export function outsideName(entry: Data): string | undefined {
  const plain = entry.text();
  if (plain !== undefined) return /^https?:\/\//.test(plain) ? plain : undefined;
  const origin = OUTSIDE_KINDS.map((kind) => entry.get(kind)?.text()).find((name) => name !== undefined);
  const files = entry.get("file")?.texts() ?? [];
  return files.length > 0 ? `${origin}: ${files.join(", ")}` : origin;
}

/** Collects a configuration's files in the order in which GitLab merges them: a file comes after what it includes. */
export class Includes {
  readonly layers: Layer[] = [];
  /** The names of the parts that cannot be seen. */
  readonly outside: string[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly repo: Repo,
    private readonly expansion: Expansion,
  ) {}

  addEntries(entries: Data | undefined, rules: readonly Data[] = []): void {
    for (const entry of entries?.items().flatMap((item) => item.items()) ?? []) {
      const own = present(entry, "rules");
      this.expansion.attempt(() => this.addEntry(entry, own ? [...rules, own] : rules));
    }
  }

  addFile(path: string, entry?: Data, rules: readonly Data[] = []): void {
    const given = entry?.get("inputs") ?? entry?.get("with");
    // GitLab takes a file once for each set of inputs, which also ends a ring.
    const identity = JSON.stringify([path, given?.at, textEntries(given)]);
    if (this.seen.has(identity)) return;
    this.seen.add(identity);
    const [first, second] = this.repo.parsed(path, parseYamlDocuments)?.filter(({ value }) => value !== null) ?? [];
    if (!first) return;
    const spec = second && first.get("spec");
    const root = second && spec ? this.interpolate(second, inputValues(spec, given)) : first;
    if (!root.isMap) throw malformed(root, "not a GitLab pipeline: the top level is not a mapping");
    if (entry) this.expansion.descend(path, entry, () => this.addEntries(root.get("include"), rules));
    else this.addEntries(root.get("include"));
    this.layers.push({ root, rules });
  }

  private addEntry(entry: Data, rules: readonly Data[]): void {
    const local = entry.text() ?? entry.get("local")?.text();
    const name = outsideName(entry) ?? (local?.includes("$") || !isKnown(local ?? "") ? local : undefined);
    if (name !== undefined) {
      this.outside.push(name);
      return this.expansion.noteOutside(entry, "include", name);
    }
    if (local === undefined) throw malformed(entry, "an `include` entry names no file");
    const path = posix.normalize(local).replace(/^\/+/, "");
    if (path.startsWith("../")) throw malformed(entry, `the include \`${local}\` leaves the repository`);
    if (path.includes("*")) {
      for (const match of this.matching(path)) this.expansion.attempt(() => this.addFile(match, entry, rules));
    } else if (this.repo.kind(path) === "file") this.addFile(path, entry, rules);
    else if (!entry.get("rules")) throw malformed(entry, `the included file \`${path}\` is not in the repository`);
  }

  /** In GitLab `a/**.yml` reaches every depth, and `a/**` followed by a slash needs at least one more folder. */
  private matching(pattern: string): string[] {
    const glob = pattern.replace(/\*\*(\/?)/g, (_, slash) => (slash ? "*/**/" : "**/*"));
    const withDotFiles = glob.replace(/(^|\/)\*(?!\*)/g, "$1{,.}*");
    return this.repo.glob(withDotFiles).filter((path) => this.repo.kind(path) === "file");
  }

  private interpolate(data: Data, inputs: ReadonlyMap<string, Data>): Data {
    const fill = ([, name = "", index, functions]: RegExpExecArray): string => {
      const text = index?.trim() || functions?.includes("truncate") ? undefined : inputs.get(name)?.text();
      this.expansion.spend(data, (text?.length ?? 0) / 10);
      return text ?? Unknown.input;
    };
    this.expansion.spend(data);
    if (typeof data.value !== "string") {
      const fillKey = (key: string): string => replaceInSource(sourceAt(key, data.at), INPUT, fill).text;
      return mapChildren(data, (child) => this.interpolate(child, inputs), fillKey);
    }
    const whole = inputs.get(/^\$\[\[\s*inputs\.([\w-]+)\s*\]\]$/.exec(data.value)?.[1] ?? "");
    if (whole && typeof whole.value !== "string") return whole.isList ? whole : withValue(data, whole.value);
    return withText(data, replaceInSource(data.source(), INPUT, fill));
  }
}

function inputValues(spec: Data, given: Data | undefined): Map<string, Data> {
  const values = new Map<string, Data>();
  for (const [name, declaration] of spec.get("inputs")?.entries() ?? []) {
    const value = present(given, name) ?? declaration.get("default");
    if (value) values.set(name, value);
  }
  return values;
}
