import { joinSources, type Location, replaceInSource, sliceSource, type Source } from "../../../../repo/source.ts";
import { baseName } from "../../../../repo/tree.ts";
import type { Loss } from "../../../fate.ts";
import { failingWith, ignoring, NOTHING, skipping, type Trace } from "../../../trace.ts";
import { display } from "../../../value.ts";
import { inSeparateShells } from "../commands.ts";
import { folderOf } from "./functions.ts";
import type { Rule } from "./rules.ts";
import type { MakeRun } from "./run.ts";
import { logicalLines } from "./syntax.ts";
import { automatic, Scope } from "./variables.ts";

interface Command {
  readonly script: Source;
  /** The `@`, `-` and `+` in front of it. */
  readonly prefix: string;
  readonly prefixAt: Location;
}

export const MAKE_FAILED = 2;

export function automaticVariables(target: string, rule: Rule, scope: Scope): Scope {
  const distinct = (): string[] => [...new Set(rule.prerequisites)];
  const lists: Record<string, () => readonly string[]> = {
    "@": () => [target],
    "<": () => rule.prerequisites.slice(0, 1),
    "^": distinct,
    "?": distinct,
    "+": () => rule.prerequisites,
    "|": () => rule.orderOnly,
    "*": () => [rule.stem ?? target.replace(/\.\w+$/, "")],
  };
  return new Scope(scope, (name) => {
    const words = /^.[DF]?$/.test(name) ? lists[name.charAt(0)]?.() : undefined;
    const part = (word: string): string =>
      name.endsWith("D") ? folderOf(word).slice(0, -1) : name.endsWith("F") ? baseName(word) : word;
    return words && automatic(words.map(part).join(" "));
  });
}

const prefixOf = (text: string): string => /^[\s@+-]*/.exec(text)?.[0] ?? "";

/** One written line may expand to several. A prefix on it holds for them all. */
function commandsOf(run: MakeRun, line: Source, scope: Scope): Command[] {
  const outer = prefixOf(line.text) + (/\$[({]MAKE[)}]/.test(line.text) ? "+" : "");
  return logicalLines(run.expander.source(line, scope)).map((part) => {
    const own = prefixOf(part.text);
    const prefixAt = (outer.includes("-") ? line : part).locate(0);
    return { script: sliceSource(part, own.length), prefix: outer + own, prefixAt };
  });
}

/** Under `.ONESHELL` only the first line's prefix counts, and the others are removed. */
function asOneCommand(commands: readonly Command[]): Command[] {
  const [first] = commands;
  if (!first) return [];
  const script = joinSources(
    commands.map((command) => command.script),
    "\n",
  );
  return [{ ...first, script: replaceInSource(script, /^\t/gm, () => "") }];
}

/** Where a flag comes from: the makefile's `MAKEFLAGS`, or the command that started make. */
function flagSetting(run: MakeRun, letter: string): { at: Location; name: string } {
  const inMakefile = run.reader.assignedAt.get("MAKEFLAGS");
  const isGiven = run.givenLetters.includes(letter);
  return inMakefile && !isGiven
    ? { at: inMakefile, name: `\`-${letter}\` in \`MAKEFLAGS\`` }
    : { at: run.call.at, name: `\`make -${letter}\`` };
}

function whyIgnored(run: MakeRun, target: string, letters: string): Loss | undefined {
  if (letters.includes("i")) {
    const { at, name } = flagSetting(run, "i");
    return { cause: "ignored", at, detail: `${name} ignores the failure of every recipe` };
  }
  const rule = run.reader.rules
    .for(".IGNORE")
    .find(({ prerequisites }) => prerequisites.length === 0 || prerequisites.includes(target));
  return (
    rule && {
      cause: "ignored",
      at: rule.at,
      detail: `\`.IGNORE\` makes make ignore failures in \`${display(target)}\``,
    }
  );
}

export function traceRecipe(run: MakeRun, target: string, rule: Rule, targetScope: Scope): Trace {
  if (rule.recipe.length === 0) return NOTHING;
  const scope = automaticVariables(target, rule, targetScope);
  const lines = rule.recipe.flatMap((line) => commandsOf(run, line, scope));
  const commands = run.reader.rules.has(".ONESHELL") ? asOneCommand(lines) : lines;
  const env = run.exported(scope);
  const { letters } = run;
  const ignored = whyIgnored(run, target, letters);
  const dryRun = /[ntq]/.exec(letters)?.[0];

  return inSeparateShells(commands, ({ script, prefix, prefixAt }) => {
    if (script.text.trim() === "") return NOTHING;
    const trace = run.shell(script, scope, env);
    if (dryRun !== undefined && !prefix.includes("+")) {
      const { at, name } = flagSetting(run, dryRun);
      return skipping(trace, { cause: "skipped", at, detail: `${name} does not run recipes` });
    }
    if (prefix.includes("-")) {
      const detail = `the \`-\` before this line of \`${display(target)}\` makes make ignore its failure`;
      return ignoring(trace, { cause: "ignored", at: prefixAt, detail, remedy: "Remove the `-`." });
    }
    return ignored ? ignoring(trace, ignored) : failingWith(trace, MAKE_FAILED);
  });
}
