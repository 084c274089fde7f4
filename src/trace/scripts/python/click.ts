import { invoke } from "../engine/calls.ts";
import { requestExit } from "../engine/errors.ts";
import type { Run } from "../engine/run.ts";
import {
  type Args,
  argument,
  bag,
  instance,
  literal,
  type Model,
  native,
  NIL,
  opaque,
  stringOf,
  type Value,
} from "../engine/values.ts";
import { Grammar } from "./argparse.ts";

/** A decorator that may be used with or without arguments. */
export const decorator =
  (decorate: (run: Run, target: Value, options: Args) => Value): Model =>
  (run, options) => {
    const [target] = options.values;
    return target?.type === "closure" && options.values.length === 1 && !options.named
      ? decorate(run, target, { values: [], at: options.at })
      : native((_, args) => decorate(run, argument(args, 0), options));
  };

export const functionName = (target: Value): string => (target.type === "closure" ? target.node.name : "");

const grammarOf = (run: Run, target: Value): Grammar =>
  run.singleton(`click ${functionName(target)}`, () => new Grammar());

function command(run: Run, target: Value): Value {
  const commands = new Map<string, Value>();
  const add = decorator((_, inner, options) => {
    const name = stringOf(run.option(options, "name") ?? options.values[0]) ?? functionName(inner).replaceAll("_", "-");
    commands.set(name, inner);
    return inner;
  });
  const perform = (chosen: Value, words: readonly string[], { at }: Args): Value => {
    const named = bag({}, { missing: () => opaque() });
    grammarOf(run, chosen).parse(run, words, named);
    return invoke(run, chosen, { values: [], named, at });
  };
  // A command's return value is ignored: click exits with 0 unless it raises.
  const call: Model = (_, args) => {
    const words = run.study.entry.args;
    const index = words.findIndex((word) => commands.has(word));
    if (commands.size > 0 && index < 0)
      return run.doubt("unknown-task", "the command that click runs is not known", args.at);
    perform(target, index < 0 ? words : words.slice(0, index), args);
    perform(commands.get(words[index] ?? "") ?? NIL, words.slice(index + 1), args);
    return requestExit(run, NIL, args.at);
  };
  return instance("Command", { command: native(add) }, undefined, { call });
}

export const CLICK_CALLS: Readonly<Record<string, Model>> = {
  "click.command click.group": decorator(command),
  "click.option click.argument": decorator((run, target, options) => {
    const grammar = grammarOf(run, target);
    grammar.declare(run, options);
    // Decorators apply from the bottom up.
    grammar.options.unshift(...grammar.options.splice(-1));
    return target;
  }),
  "click.exceptions.Exit typer.Exit": (run, args) =>
    instance("SystemExit", { code: run.option(args, "code") ?? args.values[0] ?? literal(0) }),
};
