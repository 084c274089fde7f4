import type { Location } from "../../../repo/source.ts";
import { apply } from "../engine/calls.ts";
import { promiseOf } from "../engine/promises.ts";
import type { Run } from "../engine/run.ts";
import {
  type Args,
  argument,
  type Bag,
  instance,
  isCallable,
  literal,
  type Model,
  native,
  NIL,
  stringOf,
  table,
  textList,
  TRUE,
  type Value,
} from "../engine/values.ts";
import { optionsObject, plainName, readCommandLine, unknownCommand } from "../library/command-line.ts";

/** A program or one of its subcommands, as commander, cac or yargs has been told of it. */
class Command {
  readonly commands = new Map<string, Command>();
  readonly defaults: Map<string, Value>;
  readonly switches: Set<string>;
  /** The declared operands, such as `<file>` and `[rest...]`. */
  readonly operands: string[] = [];
  action: Value | undefined;

  constructor(
    private readonly run: Run,
    parent?: Command,
  ) {
    this.defaults = new Map(parent?.defaults);
    this.switches = new Set(parent?.switches);
  }

  /** `usage` is a name and then operands. One without a name is the default. */
  add(usage: string): Command {
    const command = new Command(this.run, this);
    command.declareOperands(usage);
    this.commands.set(/^\w\S*/.exec(usage)?.[0] ?? "", command);
    return command;
  }

  declareOperands(usage: string): void {
    this.operands.push(...(usage.match(/(?<=[<[])[^\]>]+/g) ?? []));
  }

  /** The subcommand that these words ask for, with the words that are left for it. */
  select(words: readonly string[]): [Command, readonly string[]] {
    const index = words.findIndex((word) => this.commands.has(word));
    const chosen = this.commands.get(words[index] ?? "");
    return chosen ? chosen.select(index < 0 ? words : words.toSpliced(index, 1)) : [this, words];
  }

  read(words: readonly string[]): { options: Bag; operands: Value[] } {
    const line = readCommandLine(words, this.switches);
    const operands = this.operands.map((name, index) => {
      const word = line.operands[index];
      return name.includes("..") ? textList(line.operands.slice(index)) : word === undefined ? NIL : literal(word);
    });
    const named = this.operands.map((name, index) => [name.replaceAll(".", ""), operands[index] ?? NIL] as const);
    const fields = { _: textList(line.operands), ...Object.fromEntries(named) };
    return { options: optionsObject(line, this.defaults, fields), operands };
  }

  /** Runs the action that the script's command line selects, and gives the options. */
  dispatch(library: string, at: Location, takesOperands: boolean): { result: Value; options: Bag } {
    const [command, words] = this.select(this.run.study.entry.args);
    const { options, operands } = command.read(words);
    const values = takesOperands ? [...operands, options] : [options];
    const isUnknown = !command.action && (command !== this || this.commands.size > 0);
    const result = isUnknown ? unknownCommand(this.run, library, at) : apply(this.run, command.action, values, { at });
    return { result, options };
  }
}

/** An object whose methods give it back, but for `members`. Those that are not in `settings` only describe it. */
function fluent(
  settings: Readonly<Record<string, (args: Args) => unknown>>,
  members: Readonly<Record<string, () => Value>>,
): Bag {
  const setter = (change?: (args: Args) => unknown): Value =>
    native((_, args) => {
      change?.(args);
      return self;
    });
  const self: Bag = instance("Command", {}, undefined, {
    missing: (name) => table(members).get(name)?.() ?? setter(table(settings).get(name)),
  });
  return self;
}

function commander(run: Run, command = new Command(run)): Value {
  const usageIn = (args: Args): string => run.text(argument(args, 0));
  const option = (args: Args): void => {
    const [, negation, name = ""] = /--(no-)?([\w-]+)/.exec(usageIn(args)) ?? [];
    const fallback = negation ? TRUE : (run.option(args, "default") ?? args.values.slice(2).at(-1));
    if (fallback && fallback.type !== "bag" && !isCallable(fallback)) command.defaults.set(plainName(name), fallback);
    if (!/[<[]/.test(usageIn(args))) command.switches.add(plainName(name));
  };
  const operands = (args: Args): void => command.declareOperands(usageIn(args));
  const parse = ({ at }: Args): Value => command.dispatch("the script", at, true).result;
  return fluent(
    {
      option,
      requiredOption: option,
      argument: operands,
      arguments: operands,
      action: (args) => (command.action = argument(args, 0)),
      addCommand: ({ at }) => unknownCommand(run, "commander", at),
      parse,
    },
    {
      command: () => native((_, args) => commander(run, command.add(usageIn(args)))),
      parseAsync: () => native((_, args) => promiseOf(run, () => parse(args), args.at)),
      opts: () => native(() => command.read(run.study.entry.args).options),
      args: () => textList(readCommandLine(run.study.entry.args, command.switches).operands),
    },
  );
}

function yargs(run: Run, command = new Command(run)): Value {
  const declare = (name: string, settings: Value): void => {
    const [type, fallback] = ["type", "default"].map((key) =>
      settings.type === "bag" ? run.field(settings, key) : undefined,
    );
    if (fallback) command.defaults.set(plainName(name), fallback);
    if (stringOf(type) === "boolean") command.switches.add(plainName(name));
  };
  const options = ({ values: [first = NIL, settings = NIL] }: Args): void => {
    if (first.type !== "bag") declare(run.text(first), settings);
    else for (const [name, field] of first.fields) declare(name, run.read(field));
  };
  const add = (args: Args): void => {
    const part = (name: string, index: number): Value | undefined =>
      args.values.length === 1 ? run.option(args, name) : args.values[index];
    const added = command.add(run.words([part("command", 0) ?? NIL])[0] ?? "");
    added.action = part("handler", 3);
    const builder = part("builder", 2);
    if (builder && isCallable(builder)) apply(run, builder, [yargs(run, added)], args);
  };
  const parse = (at: Location): Value => command.dispatch("yargs", at, false).options;
  const setDefault = (args: Args): unknown =>
    command.defaults.set(plainName(run.text(argument(args, 0))), argument(args, 1));
  const parseNow = (): Value => native((_, { at }) => parse(at));
  return fluent(
    { option: options, options, command: add, default: setDefault },
    {
      argv: () => parse(run.call.at),
      parse: parseNow,
      parseSync: parseNow,
      parseAsync: () => native((_, { at }) => promiseOf(run, () => parse(at), at)),
    },
  );
}

export const COMMAND_LINE_CALLS: Readonly<Record<string, Model>> = {
  "commander.Command commander.createCommand cac cac.cac": (run) => commander(run),
  yargs: (run) => yargs(run),
  "minimist mri": (run, args) => {
    const line = readCommandLine(run.words([argument(args, 0)]));
    // Its settings hold defaults and other names for flags.
    return optionsObject({ ...line, isOpen: line.isOpen || args.values.length > 1 }, new Map(), {
      _: textList(line.operands),
    });
  },
};

export const commanderProgram = (run: Run): Value => run.singleton("commander", () => commander(run));
