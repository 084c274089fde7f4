import { Arguments } from "../../arguments.ts";
import { isKnown } from "../../value.ts";
import { requestExit } from "../engine/errors.ts";
import type { Run } from "../engine/run.ts";
import {
  type Args,
  argument,
  type Bag,
  FALSE,
  instance,
  list,
  literal,
  type Model,
  native,
  NIL,
  stringOf,
  textList,
  TRUE,
  type Value,
} from "../engine/values.ts";
import { toNumber } from "../library/texts.ts";

interface Option {
  readonly flags: readonly string[];
  readonly dest: string;
  /** `store`, `store_true`, `store_false`, `append`, or something else. */
  readonly action: string;
  readonly isMany: boolean;
  readonly isNumber: boolean;
  readonly fallback: Value | undefined;
}

/** What argparse or click has been told of a command line. */
export class Grammar {
  readonly options: Option[] = [];
  readonly defaults: Bag[] = [];
  readonly commands = new Map<string, Grammar>();
  commandDest: string | undefined;

  declare(run: Run, args: Args): void {
    const names = run.words(args.values).flatMap((name) => name.split("/").slice(0, 1));
    const flags = names.filter((name) => name.startsWith("-"));
    const longest =
      names.find((name) => !name.startsWith("-")) ?? flags.find((flag) => flag.startsWith("--")) ?? names[0] ?? "";
    const [action, count, type] = ["action", "nargs", "type"].map((name) => run.option(args, name));
    const isFlag =
      run.option(args, "is_flag") !== undefined ||
      run.words(args.values).join().includes("/") ||
      action?.type === "opaque";
    this.options.push({
      flags,
      dest: stringOf(run.option(args, "dest")) ?? longest.replace(/^-+/, "").replaceAll("-", "_"),
      action: isFlag ? "store_true" : (stringOf(action) ?? "store"),
      isMany: count !== undefined && stringOf(count) !== "?",
      isNumber: type?.type === "opaque" && /^(int|float)$/.test(type.path ?? ""),
      fallback: run.option(args, "default"),
    });
  }

  /** Sets a field of `result` for each option, and gives the words that none of them took. */
  parse(run: Run, words: readonly string[], result: Bag): string[] {
    const valued = this.options
      .filter(({ action }) => action === "store" || action === "append")
      .flatMap(({ flags }) => flags);
    const args = new Arguments(words, { valued, stopAtOperand: this.commands.size > 0 });
    const operands = args.words;
    const positionals = this.options.filter(({ flags }) => flags.length === 0).length;
    // A word that is not known, and that nothing is waiting for, may be any flag.
    const mayBeAny = this.commands.size === 0 && operands.slice(positionals).some((word) => !isKnown(word.charAt(0)));
    for (const option of this.options) {
      const { flags, action, isMany, fallback } = option;
      const given = flags.length > 0 ? args.values(...flags) : operands.splice(0, isMany ? operands.length : 1);
      let value = fallback ?? (isMany && flags.length === 0 ? list([]) : NIL);
      if (action === "store_true") value = args.has(...flags) ? TRUE : (fallback ?? FALSE);
      else if (action === "store_false") value = args.has(...flags) ? FALSE : (fallback ?? TRUE);
      else if (given.length > 0) value = isMany || action === "append" ? textList(given) : literal(given.at(-1) ?? "");
      else if (args.has(...flags)) value = run.derive();
      if (mayBeAny && flags.length > 0 && !args.has(...flags)) value = run.derive();
      run.setField(
        result,
        option.dest,
        option.isNumber && value.type === "literal" && value !== NIL ? toNumber(run, value) : value,
      );
    }
    for (const defaults of this.defaults)
      for (const [name, field] of defaults.fields) run.setField(result, name, run.read(field));
    if (this.commands.size === 0)
      return [
        ...args.flags.flatMap(([name]) => (this.options.some(({ flags }) => flags.includes(name)) ? [] : [name])),
        ...operands,
      ];

    const [name, ...rest] = operands;
    const enter = (command: string, grammar: Grammar | undefined) => (): Value => {
      if (this.commandDest !== undefined) run.setField(result, this.commandDest, grammar ? literal(command) : NIL);
      grammar?.parse(run, rest, result);
      return NIL;
    };
    if (name === undefined || isKnown(name)) enter(name ?? "", this.commands.get(name ?? ""))();
    else
      run.choose(
        name,
        [...this.commands].map(([command, grammar]) => enter(command, grammar)),
      );
    return [];
  }
}

function parserObject(run: Run, grammar: Grammar): Value {
  const parse = (args: Args): [Value, Value] => {
    const result = instance("Namespace", {});
    const words = argument(args, 0);
    const rest = grammar.parse(run, words.type === "literal" ? run.study.entry.args : run.words([words]), result);
    return [result, textList(rest)];
  };
  const tell = (change: (args: Args) => void): Value =>
    native((_, args) => {
      change(args);
      return NIL;
    });
  const addParser: Model = (_, args) => {
    const inner = new Grammar();
    for (const name of run.words([argument(args, 0), run.option(args, "aliases") ?? list([])]))
      grammar.commands.set(name, inner);
    return parserObject(run, inner);
  };
  const group = native(() => parserObject(run, grammar));
  return instance("ArgumentParser", {
    add_argument: tell((args) => grammar.declare(run, args)),
    set_defaults: tell(({ named }) => named && grammar.defaults.push(named)),
    add_argument_group: group,
    add_mutually_exclusive_group: group,
    add_subparsers: native((_, args) => {
      grammar.commandDest = stringOf(run.option(args, "dest"));
      return instance("Subparsers", { add_parser: native(addParser) });
    }),
    parse_args: native((_, args) => parse(args)[0]),
    parse_known_args: native((_, args) => list(parse(args))),
    error: native((_, { at }) => requestExit(run, literal(2), at)),
    exit: native((_, args) => requestExit(run, run.option(args, "status") ?? argument(args, 0), args.at)),
  });
}

export const argumentParser: Model = (run) => parserObject(run, new Grammar());
