import type { Tool } from "../../catalog/entry.ts";
import { memoised } from "../../collections.ts";
import { orUndefined } from "../../repo/repo.ts";
import type { Location } from "../../repo/source.ts";
import { Arguments } from "../arguments.ts";
import type { Call } from "../call.ts";
import { splitWords } from "../runners/common/words.ts";
import { display, Unknown } from "../value.ts";
import { type Facts, parseTerm, type Setting } from "./conditions.ts";
import { type Config, findConfig } from "./config.ts";
import { findsNoFiles } from "./inputs.ts";
import { matchesNoTest } from "./name-filter.ts";
import { namesIn } from "./patterns.ts";

/** A flag that a term compares with anything but a truth value, or that names a file, takes a value. */
export const valuedFlags = memoised((entry: Tool): readonly string[] => {
  const compared = (entry.switches ?? [])
    .flatMap(({ when = [], and = [], unless = [] }) => [...when, ...and, ...unless])
    .map(parseTerm)
    .flatMap(({ subject, pattern }) => (pattern === undefined || /^(true|false)$/.test(pattern) ? [] : [subject]));
  const { valued, configFlags, chdir, output, inputs, filter, wraps } = entry;
  return [
    compared,
    valued,
    configFlags,
    chdir,
    output,
    inputs?.include,
    inputs?.exclude,
    inputs?.root,
    filter?.by,
    wraps?.script,
  ].flatMap((flags) => flags ?? []);
});

/** Flags from one place: the command line, a variable or a setting. */
interface FlagSource {
  readonly args: Arguments;
  readonly at: Location;
  readonly where: string;
}

/** What is known of one call of a catalogued tool. Files are read only when a term asks about them. */
export class ToolFacts implements Facts {
  readonly call: Call;
  readonly args: Arguments;
  private found: { config: Config | undefined } | undefined;
  private sources: FlagSource[] | undefined;

  constructor(
    call: Call,
    readonly entry: Tool,
    words: readonly string[],
  ) {
    this.args = this.parse(words);
    this.call = call.with({ cwd: this.args.value(...(entry.chdir ?? [])) });
  }

  get config(): Config | undefined {
    this.found ??= { config: findConfig(this.call, this.entry, this.args.value(...(this.entry.configFlags ?? []))) };
    return this.found.config;
  }

  lookUp(subject: string): readonly Setting[] {
    const { call } = this;
    const here = (value: string, shown: string): Setting => ({ value, at: call.at, shown: `\`${display(shown)}\`` });
    if (subject.startsWith("-")) return this.flag(subject);
    if (subject.startsWith("config:")) return this.setting(subject.slice("config:".length));
    if (subject === "arg") return this.args.words.map((word) => here(word, word));
    if (subject === "path") return (this.args.words[0]?.split("/") ?? []).map((part) => here(part, part));
    if (subject === "no-files") return findsNoFiles(this) ? [{ value: "true", at: call.at, shown: "" }] : [];
    if (subject === "no-match") return this.unmatchedFilter();
    if (subject === "config") return this.file(this.config?.path);
    if (subject.startsWith("file:")) return this.file(call.findUp(...namesIn([subject.slice("file:".length)])));
    const value = call.env.get(subject.slice(1));
    return value === undefined ? [] : [here(value, `${subject.slice(1)}=${value}`)];
  }

  /** A word that comes whole from an input may be any flag, and a file that cannot be read may hold any setting. */
  mayHide(subject: string): boolean {
    if (subject.startsWith("config:")) return this.config !== undefined && this.config.read() === undefined;
    return subject.startsWith("-") && this.args.operands.includes(Unknown.input);
  }

  private parse(words: readonly string[]): Arguments {
    const { singleDash } = this.entry;
    // Flags after `--` go to the test binary or the linter proper, and switch it all the same.
    const plain = words.filter((word) => word !== "--").map((word) => (singleDash ? word.replace(/^--/, "-") : word));
    return new Arguments(plain, { valued: valuedFlags(this.entry), longSingleDash: singleDash });
  }

  private unmatchedFilter(): Setting[] {
    const { filter } = this.entry;
    const given = (filter?.by ?? []).flatMap((subject) => this.lookUp(subject));
    return filter &&
      matchesNoTest(
        this.call,
        given.map(({ value }) => value),
        filter,
      )
      ? given.slice(-1).map((setting) => ({ ...setting, value: "true" }))
      : [];
  }

  private file(path: string | undefined): Setting[] {
    const source = path === undefined ? undefined : orUndefined(() => this.call.source(path));
    if (!source) return [];
    const at = source.locate(0);
    return [{ value: source.text, at, shown: at.path }];
  }

  private flag(name: string): Setting[] {
    this.sources ??= [...this.flagsFromElsewhere(), { args: this.args, at: this.call.at, where: "" }];
    const settings: Setting[] = [];
    for (const { args, at, where } of this.sources) {
      for (const [flag, value] of args.flags) {
        if (flag !== name) continue;
        const written = value === undefined ? name : `${name}${name.length > 2 ? "=" : " "}${display(value)}`;
        settings.push({ value: value ?? "true", at, shown: `\`${written}\`${where}` });
      }
    }
    return settings;
  }

  private flagsFromElsewhere(): FlagSource[] {
    return (this.entry.moreFlags ?? []).flatMap((subject) => {
      const settings = this.lookUp(subject);
      const words = settings.flatMap(({ value }) => splitWords(value));
      const where = ` in \`${subject.replace(/^(\$|config:|file:)/, "")}\``;
      return settings[0] ? [{ args: this.parse(words), at: settings[0].at, where }] : [];
    });
  }

  private setting(key: string): Setting[] {
    const keys = key.split(".");
    const name = keys.at(-1) ?? key;
    const data = this.config?.read(name)?.get(...keys);
    if (!data) return [];
    const { at } = data;
    const separator = /\.(toml|ini|cfg)$/.test(at.path) ? " = " : ": ";
    const values = data.isMap ? [data.keys().join(" ")] : data.items().map((item) => item.text() ?? "true");
    return (values.length > 0 ? values : [""]).map((value) => {
      const written = data.isList ? `[${values.join(", ")}]` : value;
      return { value, at, shown: `\`${name}${separator}${display(written)}\` in ${at.path}` };
    });
  }
}
