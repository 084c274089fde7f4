import type { ScriptWork } from "../../ci/pipeline.ts";
import { baseName } from "../../repo/tree.ts";
import { lineRange } from "../edit.ts";
import type { Problem } from "../problem.ts";
import { isDocument } from "./document.ts";
import { stepScriptsAt } from "./interpreters.ts";
import { align, type Passage, VERBATIM, wholeFile } from "./passage.ts";
import { JUST, MAKE, recipeAt } from "./recipes.ts";
import { scalarsAt } from "./scalars.ts";

/** `sh` is any POSIX shell. `none` is a command line that no shell reads. */
export type Language = "bash" | "sh" | "powershell" | "cmd" | "none";

export interface Script extends Passage {
  /** More than one where matrix legs differ. */
  readonly languages: ReadonlySet<Language>;
  /** Its shell goes on to other text, which an `exit` at its end would cut off. */
  readonly sharesShell?: boolean;
  /** A file read with `source`, which `return` leaves. */
  readonly isSourced?: boolean;
  /** A package script, which cmd runs on a developer's Windows machine. */
  readonly isPortable?: boolean;
}

export const languageOf = ({ interpreter }: ScriptWork): Language =>
  interpreter.language === "shell"
    ? interpreter.dialect
    : interpreter.language === "other"
      ? "none"
      : interpreter.language;

export const isWrittenIn = ({ languages }: Script, ...allowed: readonly Language[]): boolean =>
  [...languages].every((language) => allowed.includes(language));

const inLanguage = (language: Language, passages: readonly Passage[]): Script[] =>
  passages.map((passage) => ({ ...passage, languages: new Set([language]) }));

function inDocument({ step, at, file }: Problem): Script[] {
  const works = stepScriptsAt(step, at);
  return scalarsAt(file, at.line).map((passage) => ({
    ...passage,
    languages: new Set<Language>(works.length > 0 ? works.map(languageOf) : ["sh"]),
    sharesShell: step.observations.some(({ run }) => run.pipeline.system === "gitlab"),
    isPortable: baseName(at.path) === "package.json",
  }));
}

function inScriptFile({ audit, at, file }: Problem): Script[] {
  const name = baseName(at.path);
  const callers = audit.steps
    .flatMap(({ edge }) => edge.checks.flatMap(({ chain }) => chain.map(({ label }) => label)))
    .filter((label) => label.includes(name));
  const isStartedBy = (program: RegExp) => (label: string) => program.test(label);
  const shebang = /^#!.*/.exec(file.text)?.[0];
  if (shebang ? !/\b(ba|da|k|z)?sh\b/.test(shebang) : /\.(?!(ba)?sh$)|file$/.test(name)) return [];
  // `sh FILE` takes no notice of the shebang.
  const isBash = shebang
    ? shebang.includes("bash") && !callers.some(isStartedBy(/(^|[ /])(da)?sh /))
    : callers.length > 0 && callers.every(isStartedBy(/(^|[ /])bash /));
  const isSourced = callers.some(isStartedBy(/^(source|\.) /));
  return [{ ...wholeFile(file.text), languages: new Set([isBash ? "bash" : "sh"]), sharesShell: isSourced, isSourced }];
}

function inSettingsLine({ at, file }: Problem): Script[] {
  const { pos, end } = lineRange(file.text, at.line);
  const text = file.text.slice(pos, end);
  const aligned = align(text, text, pos, VERBATIM);
  const later = /^(\n[ \t].*)*/.exec(file.text.slice(end))?.[0] ?? "";
  return aligned ? inLanguage("none", [{ ...aligned, text, takesLines: false, later }]) : [];
}

/** Whether every assignment to `SHELL` names bash, and one holds for the whole makefile. */
const makeUsesBash = (text: string): boolean =>
  /^(export +)?SHELL *:*=/m.test(text) && [...text.matchAll(/\bSHELL *:*=(.*)/g)].every(([line]) => /bash/.test(line));

export const isMakefile = (path: string): boolean => /makefile|\.mk$/i.test(baseName(path));

/** The scripts that are written on the problem's line, in whatever kind of file. */
export function scriptsAt(problem: Problem): Script[] {
  const { path, line } = problem.at;
  const { text } = problem.file;
  if (isDocument(path)) return inDocument(problem);
  if (isMakefile(path)) return inLanguage(makeUsesBash(text) ? "bash" : "sh", recipeAt(MAKE, text, line));
  if (/justfile$|\.just$/i.test(path)) {
    return recipeAt(JUST, text, line).flatMap((passage) => {
      const shell = /^\s*#!.*/.exec(passage.text)?.[0] ?? /^set shell.*/m.exec(text)?.[0] ?? "sh";
      return inLanguage(/\bbash\b/.test(shell) ? "bash" : /\bsh\b/.test(shell) ? "sh" : "none", [passage]);
    });
  }
  if (/\.psm?1$/i.test(path)) return inLanguage("powershell", [wholeFile(text)]);
  if (/\.(cmd|bat)$/i.test(path)) return inLanguage("cmd", [wholeFile(text)]);
  return /\.(ini|cfg)$/.test(path) ? inSettingsLine(problem) : inScriptFile(problem);
}
