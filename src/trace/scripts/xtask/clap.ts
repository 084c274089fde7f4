import type { Location } from "../../../repo/source.ts";
import { Arguments } from "../../arguments.ts";
import { display, isKnown } from "../../value.ts";
import { invoke } from "../engine/calls.ts";
import type { Run } from "../engine/run.ts";
import { type Bag, bag, joinAll, list, literal, NIL, opaque, type Value } from "../engine/values.ts";
import type { Field, Shape } from "./items.ts";

/** A type of the crate, and the class that stands for it. */
export interface Declared {
  readonly shape: Shape;
  readonly type: Bag;
}

const kebab = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3-$2$4")
    .replaceAll("_", "-")
    .toLowerCase();

const setting = (attributes: string, key: string): string | undefined =>
  new RegExp(`\\b${key}\\s*=\\s*["']([^"']*)`).exec(attributes)?.[1];

const aliasesIn = (attributes: string): string[] =>
  [...attributes.matchAll(/alias(?:es)?\s*=\s*(&?\[[^\]]*\]|"[^"]*")/g)].flatMap(
    ([, names = ""]) => names.match(/[\w-]+/g) ?? [],
  );

const answersTo = ({ name, attributes }: Shape, word: string): boolean =>
  [setting(attributes, "name") ?? kebab(name), ...aliasesIn(attributes)].includes(word);

const has = ({ attributes }: Field, key: string): boolean => new RegExp(`[(,]\\s*${key}\\b`).test(attributes);

function flagsOf(field: Field): string[] {
  const long = has(field, "long")
    ? [setting(field.attributes, "long") ?? kebab(field.name), ...aliasesIn(field.attributes)]
    : [];
  const short = has(field, "short") ? [`-${setting(field.attributes, "short") ?? field.name.charAt(0)}`] : [];
  return [...long.map((name) => `--${name}`), ...short];
}

/** What clap's derived parsers make of a command line. */
export class Clap {
  constructor(
    private readonly run: Run,
    private readonly types: readonly Declared[],
    private readonly at: Location,
  ) {}

  parse({ shape, type }: Declared, words: readonly string[]): Value {
    if (shape.variants.length === 0) return this.fill(shape, type, words);
    const [word = "", ...rest] = words;
    const variant = shape.variants.find((one) => answersTo(one, word));
    if (variant) return this.fill(variant, this.run.field(type, variant.name) ?? NIL, rest);
    this.run.doubt(
      isKnown(word) ? "unknown-task" : "dynamic-command",
      `no subcommand of the xtask is known as \`${display(word)}\``,
      this.at,
    );
    return this.run.jump("halt", NIL, this.at);
  }

  /** The innermost type of `Option<Box<a::B>>`, if the crate declares it. */
  private declared({ type }: Field): Declared | undefined {
    const name = /(\w+)>*$/.exec(type)?.[1];
    return this.types.find(({ shape }) => shape.name === name);
  }

  private convert(field: Field, word: string): Value {
    const { shape, type } = this.declared(field) ?? {};
    if (!shape || shape.variants.length === 0) return literal(word);
    const fitting = shape.variants.filter((variant) => !isKnown(word) || answersTo(variant, word));
    return fitting.length === 0
      ? opaque()
      : joinAll(
          fitting.map(({ name }) => this.run.field(type, name) ?? NIL),
          word,
        );
  }

  private fill(shape: Shape, type: Value, words: readonly string[]): Value {
    const valued = shape.fields.filter((field) => field.type !== "bool").flatMap(flagsOf);
    const args = new Arguments(words, {
      valued,
      stopAtOperand: shape.fields.some((field) => has(field, "subcommand")),
    });
    const operands = args.words;
    const valueOf = (field: Field): Value => {
      const flags = flagsOf(field);
      const inner = this.declared(field);
      if (has(field, "subcommand"))
        return inner && (operands.length > 0 || !field.type.startsWith("Option")) ? this.parse(inner, operands) : NIL;
      if (has(field, "flatten") || /^\d/.test(field.name)) return inner ? this.parse(inner, words) : opaque();
      if (has(field, "env") || has(field, "action"))
        return args.has(...flags) ? literal(args.value(...flags) ?? true) : opaque();
      if (field.type === "bool") return literal(args.has(...flags));
      const isMany = field.type.includes("Vec<");
      const given = flags.length > 0 ? args.values(...flags) : operands.splice(0, isMany ? operands.length : 1);
      if (isMany) return list(given.map((word) => this.convert(field, word)));
      const word = given.at(-1) ?? setting(field.attributes, "default_value");
      return word === undefined ? (field.type.startsWith("Option") ? NIL : opaque()) : this.convert(field, word);
    };
    const named = bag(Object.fromEntries(shape.fields.map((field) => [field.name, valueOf(field)])));
    return invoke(this.run, type, { values: [], named, at: this.at });
  }
}
