import { posix } from "node:path";
import picomatch from "picomatch";
import { type Command, parse, type Word, type WordPart } from "unbash";
import { TREE } from "../sandbox/index.ts";
import { quoteForShell } from "../trace/arguments.ts";

/** A test command without the shells and launchers around it. */
export interface TestCommand {
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Relative to the tree. */
  readonly cwd: string;
  /** Shell commands that come first, such as a build, each with its `&&` or `;`. */
  readonly before: readonly string[];
}

/** The trusted side's files, from which scripts are read and globs expanded. */
export interface Project {
  readonly paths: readonly string[];
  readonly scriptOf: (folder: string, name: string) => string | undefined;
}

const MAX_LAYERS = 16;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/** Each would install something or pick an environment. The sandbox has been given one. */
const LAUNCHER =
  /^(env|cross-env|exec|timeout \d+\w?|npx|bunx|(npm|pnpm|yarn) exec|(uv|poetry|pdm|pipenv|rye) run|(pnpm|yarn)(?= (jest|vitest|mocha)\b))(?= )/;
const LAUNCHER_OPTION =
  /^(--|-y|-q|--(yes|no|no-install|no-sync|frozen|locked|offline|dev|all-\w+|(with|group|extra|python)(=.*)?))$/;
const PACKAGE_SCRIPT = /^(?:npm|pnpm|yarn) (?:(test|t)|run(?:-script)? (\S+))(?= |$)/;

const partText = (part: WordPart, cwd: string): string | undefined => {
  if (part.type === "DoubleQuoted") return joinParts(part.parts, cwd);
  if (/^(\$PWD|\$\{PWD\}|\$\(pwd\))$/.test(part.text)) return posix.join(TREE, cwd);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "Glob" ? part.value : undefined;
};

function joinParts(parts: readonly WordPart[], cwd: string): string | undefined {
  const texts = parts.map((part) => partText(part, cwd));
  return texts.includes(undefined) ? undefined : texts.join("");
}

/** What a word becomes, if that can be told without a shell. */
function expand(word: Word, cwd: string, { paths }: Project): string[] | undefined {
  const text = word.parts ? joinParts(word.parts, cwd) : word.value;
  if (text === undefined || !word.parts?.some(({ type }) => type === "Glob")) return text === undefined ? text : [text];
  const isMatch = picomatch(posix.normalize(text), { noglobstar: true });
  const matches = paths.map((path) => posix.relative(cwd, path)).filter((path) => isMatch(path));
  return matches.length > 0 ? matches.sort() : [text];
}

function wordsOf({ prefix, name, suffix }: Command, line: string, cwd: string, project: Project): string[] | undefined {
  const words = [...prefix, ...(name ? [name] : []), ...suffix].map((item) => {
    if (line.slice(item.pos, item.end) === "2>&1") return [];
    if (item.type === "Word") return expand(item, cwd, project);
    const value = item.type === "Assignment" && item.value.type === "Word" && expand(item.value, cwd, project);
    return value ? [`${item.name}=${value.join(" ")}`] : undefined;
  });
  return words.every((word) => word !== undefined) ? words.flat() : undefined;
}

/** The last command of a shell line, if the line only ever gets there by way of all the others. */
function fromLine(line: string, outer: TestCommand, project: Project): TestCommand | undefined {
  const { commands, errors } = parse(line);
  if (errors?.length || commands.some(({ background }) => background)) return undefined;
  const steps = commands.flatMap(({ command: node }) => {
    const chain = node.type === "AndOr" && !node.operators.includes("||") ? node.commands : [node];
    return chain.map((step) => ({ step, joint: step === chain.at(-1) ? ";" : "&&" }));
  });
  let command = outer;
  for (const [index, { step, joint }] of steps.entries()) {
    const argv = step.type === "Command" ? wordsOf(step, line, command.cwd, project) : undefined;
    if (index === steps.length - 1) return argv && { ...command, argv };
    const [program, first = ""] = argv ?? [];
    const [, name, value = ""] = (program === "export" && argv?.length === 2 && ASSIGNMENT.exec(first)) || [];
    if (name) command = { ...command, env: { ...command.env, [name]: value } };
    else if (program !== "cd")
      command = { ...command, before: [...command.before, `${line.slice(step.pos, step.end)} ${joint}`] };
    else if (command.before.every((text) => text.startsWith("set ")))
      command = { ...command, cwd: posix.join(command.cwd, first) };
    else break;
  }
  return undefined;
}

function peel(command: TestCommand, project: Project): TestCommand | undefined {
  const { argv, env, cwd } = command;
  const [first = "", ...rest] = argv;
  if (rest.length === 0 && /\s/.test(first)) return { ...command, argv: ["sh", "-c", first] };
  const [, name, value = ""] = ASSIGNMENT.exec(first) ?? [];
  if (name) return { ...command, argv: rest, env: { ...env, [name]: value } };
  const line = [posix.basename(first), ...rest].join(" ");
  const [, options] = /^(?:ba|da)?sh -([elux]*)c /.exec(line) ?? [];
  if (options !== undefined && rest.length === 2)
    return fromLine(`${options.includes("e") ? "set -e; " : ""}${rest[1]}`, command, project);

  const launcher = LAUNCHER.exec(line)?.[0];
  if (launcher) {
    const after = argv.slice(launcher.split(" ").length);
    const start = after.findIndex(
      (word, index) => !LAUNCHER_OPTION.test(word) && !/^--(with|group|extra|python)$/.test(after[index - 1] ?? ""),
    );
    return after[start]?.startsWith("-") === false ? { ...command, argv: after.slice(start) } : undefined;
  }
  const [words, , named = "test"] = PACKAGE_SCRIPT.exec(line) ?? [];
  const script = words && project.scriptOf(cwd, named);
  if (!words || !script) return undefined;
  const extra = argv.slice(words.split(" ").length).filter((word) => !/^(--|--silent|-s)$/.test(word));
  const hook = project.scriptOf(cwd, `pre${named}`);
  const whole = [...(hook ? [`(${hook}) &&`] : []), script, ...extra.map(quoteForShell)].join(" ");
  return { ...command, argv: ["sh", "-c", whole] };
}

/** Finds the runner's own command line, so that it can be asked for structured results. */
export function unwrap(argv: readonly string[], project: Project): TestCommand {
  let command: TestCommand = { argv, env: {}, cwd: ".", before: [] };
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const inner = peel(command, project);
    if (!inner) break;
    command = inner;
  }
  return command;
}
