import type { Data } from "../../repo/data.ts";

export type Section = "jobs" | "job-groups" | "commands" | "executors";

/** Something that the repository defines. */
export interface Definition {
  readonly name: string;
  readonly data: Data;
  /** Where the names in its text are looked up. */
  readonly library: Library;
}

/** Something that a published orb defines. */
export interface Published {
  /** `circleci/node/install-packages` */
  readonly name: string;
  readonly version: string;
}

/** The jobs, commands and executors of a configuration or of an inline orb. */
export class Library {
  private readonly used: Set<Data>;

  constructor(
    private readonly root: Data,
    private readonly outer?: Library,
    private readonly prefix = "",
  ) {
    this.used = outer?.used ?? new Set();
  }

  get executors(): Data | undefined {
    return this.root.get("executors");
  }

  /** Steps that are handed to an inline orb keep their own names, so the search goes on outwards. */
  find(section: Section, name: string): Definition | undefined {
    const data = this.root.get(section, name);
    if (data) {
      this.used.add(data);
      return { name: this.prefix + name, data, library: this };
    }
    const [alias, rest] = splitAlias(name);
    const orb = this.inlineOrb(alias);
    return orb ? orb.find(section, rest) : this.outer?.find(section, name);
  }

  published(name: string): Published | undefined {
    const [alias, rest] = splitAlias(name);
    const [orb, version = ""] = this.root.get("orbs", alias)?.text()?.split("@") ?? [];
    return orb === undefined ? this.outer?.published(name) : { name: `${orb}/${rest}`, version };
  }

  /** What has not been looked up so far, here or in an inline orb. */
  unused(section: Section): Definition[] {
    const own = (this.root.get(section)?.entries() ?? []).filter(([, data]) => !this.used.has(data));
    const inOrbs = this.root
      .get("orbs")
      ?.keys()
      .flatMap((alias) => this.inlineOrb(alias)?.unused(section) ?? []);
    return [...own.map(([name, data]) => ({ name: this.prefix + name, data, library: this })), ...(inOrbs ?? [])];
  }

  private inlineOrb(alias: string): Library | undefined {
    const orb = this.root.get("orbs", alias);
    return alias !== "" && orb?.isMap ? new Library(orb, this, `${this.prefix}${alias}/`) : undefined;
  }
}

function splitAlias(name: string): [alias: string, rest: string] {
  const slash = name.indexOf("/");
  return [name.slice(0, Math.max(0, slash)), name.slice(slash + 1)];
}

/** A list item that is a name alone, or a name with its arguments. */
export function invocationOf(item: Data): [name: string, given: Data | undefined] {
  return item.entries()[0] ?? [item.text() ?? "", undefined];
}
