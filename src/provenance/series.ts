import { listOf } from "../audit/wording.ts";
import { append } from "../collections.ts";
import { InputError } from "../repo/errors.ts";
import { baseName } from "../repo/tree.ts";
import type { Manifest } from "./manifests.ts";
import { byVersion, type Tag, withoutAliases } from "./tags.ts";
import { isStable, spells } from "./versions.ts";

/** The tags of one package: those with one prefix, and those with the prefixes that it had before. */
export interface Series {
  readonly prefixes: readonly string[];
  readonly tags: readonly Tag[];
}

export interface Wanted {
  readonly tagPrefix?: string | undefined;
  readonly packageName?: string | undefined;
  /** The packages that the fix changes, most changed first. */
  readonly changed: readonly Manifest[];
  readonly root: Manifest | undefined;
}

/** Tags without a prefix are strays beside this many times as many with one. */
const STRAY_RATIO = 10;

const plainName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[-_./@=]+$/, "")
    .replace(/[_.]/g, "-");

/** Whether tags went on under a new prefix: the old one had ended, with a lower version, when the new one began. */
function continues(newer: readonly Tag[], older: readonly Tag[]): boolean {
  const [first, last] = [newer[0], older.at(-1)];
  if (!first || !last || byVersion(last, first) >= 0 || last.commit.time > first.commit.time) return false;
  const [a, b] = [plainName(first.prefix), plainName(last.prefix)];
  return a.includes(b) || b.includes(a);
}

export class TagFamilies {
  private readonly families = new Map<string, Tag[]>();

  constructor(tags: readonly Tag[]) {
    for (const tag of tags) append(this.families, tag.prefix, tag);
  }

  /** The series that a fix is released in. It has no prefix where there are no tags. */
  choose({ tagPrefix, packageName, changed, root }: Wanted): Series {
    if (tagPrefix !== undefined) return this.given(tagPrefix);
    const own = changed.flatMap((manifest) => this.prefixOf(manifest) ?? []);
    const prefix = (packageName === undefined ? own[0] : this.named([packageName])) ?? this.main(root);
    const prefixes = prefix === undefined ? [] : this.lineage(prefix);
    return { prefixes, tags: withoutAliases(prefixes.flatMap((each) => this.tagsOf(each)).sort(byVersion)) };
  }

  /** The prefix of a package that is released on its own. */
  prefixOf({ name, folder, version }: Manifest): string | undefined {
    const prefix = folder === "" ? undefined : this.named(name ? [name, folder] : [folder]);
    if (prefix === undefined || version === undefined) return prefix;
    // A package that once had tags of its own may now take the version of the whole repository.
    const tagUnder = (each: string) => this.tagsOf(each).find((tag) => spells(version.text, tag.version));
    const shared = tagUnder("");
    return shared && !tagUnder(prefix) && continues([shared], this.tagsOf(prefix)) ? undefined : prefix;
  }

  private tagsOf(prefix: string): Tag[] {
    return this.families.get(prefix) ?? [];
  }

  private given(written: string): Series {
    const prefix = [written, written.replace(/v[-./]?$/i, "")].find((each) => this.families.has(each));
    if (prefix !== undefined) return { prefixes: [prefix], tags: withoutAliases(this.tagsOf(prefix)) };
    const known = listOf([...this.families.keys()].map((each) => `"${each}"`)) || "none";
    throw new InputError(`--tag-prefix: no version tag starts with "${written}"; the prefixes here are ${known}`);
  }

  /** The prefix that spells one of these names in full, or else in its last part: `verify-` for `@scope/verify`. */
  private named(names: readonly string[]): string | undefined {
    const prefixes = [...this.families.keys()];
    for (const part of [plainName, (name: string) => baseName(plainName(name))])
      for (const name of names) {
        const found = prefixes.findLast((prefix) => part(prefix) === part(name));
        if (found !== undefined) return found;
      }
    return undefined;
  }

  private stableOf(prefix: string): Tag[] {
    return this.tagsOf(prefix).filter(({ version }) => isStable(version));
  }

  private lineage(prefix: string): string[] {
    const prefixes = new Set([prefix]);
    for (const newer of prefixes)
      for (const older of this.families.keys())
        if (continues(this.stableOf(newer), this.stableOf(older))) prefixes.add(older);
    return [...prefixes];
  }

  /** The prefix of the repository as a whole: none, or its own name, or else the commonest. */
  private main(root: Manifest | undefined): string | undefined {
    const size = (prefix: string): number => this.stableOf(prefix).length;
    const all = [...this.families.keys()].sort((a, b) => size(b) - size(a));
    const lineages = new Map(all.map((prefix) => [prefix, this.lineage(prefix)]));
    const current = all.filter((prefix) => !all.some((other) => lineages.get(other)?.includes(prefix, 1)));
    const isWhole = (prefix: string): boolean =>
      prefix === ""
        ? size(prefix) * STRAY_RATIO >= size(all[0] ?? "")
        : plainName(prefix) === plainName(root?.name ?? "");
    return current.find(isWhole) ?? current.find((prefix) => lineages.get(prefix)?.some(isWhole)) ?? current[0];
  }
}
