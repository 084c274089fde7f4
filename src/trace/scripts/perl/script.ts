import { weaklyMemoised } from "../../../collections.ts";
import { posix } from "node:path";
import { type Source } from "../../../repo/source.ts";
import { baseName } from "../../../repo/tree.ts";
import type { Call } from "../../call.ts";
import { activity, ignoring, type Trace, via } from "../../trace.ts";
import { derivedFrom, originsOf, Unknown } from "../../value.ts";
import { purposeOf } from "../purpose.ts";
import { type Outline, outlinePerl, type Stretch, stringsIn, usesOf } from "./outline.ts";

/** Pragmas, and core modules that neither start a program nor decide the status. */
const PLAIN_MODULE =
  /^(use|require)\s+(v?\d|(strict|warnings|utf8|feature|constant|vars|open|bytes|integer|English|Carp|Cwd|Encode|Fcntl|FindBin|POSIX|(File|Getopt|List|Scalar|Text|Time|Data|Digest|MIME|JSON)(::\w+)*)\b)/;

/** Git's look-ups only name or show the repository's files. */
const LISTS_FILES = /\bgit\W+(ls-files|grep|rev-parse)\b/;

/** The ways to end with a counter or flag. Each has the variable's name as its one group. */
const VERDICTS = [
  /^exit[\s(!]*(?:scalar[\s(]*)?[$@](\w+)[\s)]*(?:(?:>|!=)\s*0[\s)]*)?(?:\?\s*[1-9]\d*\s*:\s*0[\s)]*)?$/,
  /^(?:exit[\s(]*[1-9]\d*[\s)]*|die\b[^;]*?)\bif[\s(]*[$@](\w+)\s*(?:(?:>|!=)\s*0)?[\s)]*$/,
  /^if\s*\(\s*[$@](\w+)\s*(?:(?:>|!=)\s*0\s*)?\)\s*\{(?:[^]*[;}])?\s*(?:exit[\s(]*[1-9]\d*[\s)]*|die\b(?:(?!\b(?:if|unless)\b)[^;{}])*);?\s*\}$/,
];

const SUCCESS = /^exit[\s(]*0?[\s)]*($|\}|if\b|unless\b)/;

const isPipe = (open: Stretch): boolean => stringsIn(open).some((mode) => /^\s*-?\||\|-?\s*$/.test(mode));

const writesFiles = weaklyMemoised(({ whole }: Outline): boolean =>
  usesOf(whole, "open").some((open) => stringsIn(open).some((mode) => /^\s*\+?>/.test(mode))),
);

/** Where it starts a program other than to list files. */
function launches({ whole }: Outline, withPipes: boolean): Stretch[] {
  const commands = [...whole.code.matchAll(/`[^`]*`/g)].map(({ 0: code, index }) => ({
    code,
    text: whole.text.slice(index, index + code.length),
    offset: index,
  }));
  const readers = withPipes ? [...commands, ...usesOf(whole, "open").filter(isPipe)] : [];
  return [...usesOf(whole, "system|exec|fork"), ...readers].filter(({ text }) => !LISTS_FILES.test(text));
}

const pathsIn = weaklyMemoised(({ whole }: Outline): readonly string[] =>
  stringsIn(whole).filter((text) => /^[\w.][\w./*-]*[./][\w*]+$/.test(text)),
);

/** The origins of the files that its arguments and strings name, and of its standard input. */
function inputOrigins(call: Call, outline: Outline, args: readonly string[]): string {
  const { whole } = outline;
  if (!/\b(open|opendir|glob|find)\b|<(STDIN)?>/.test(whole.code)) return "";
  const named = pathsIn(outline).filter((text) => call.kind(text));
  const paths = [...args.filter((arg) => !arg.startsWith("-")), ...named];
  const listed = LISTS_FILES.test(whole.text) ? Unknown.repository : "";
  return originsOf(listed, call.stdin?.text ?? "", ...paths.map((path) => call.workspace.originOf(call.resolve(path))));
}

/** The top-level statement that exits with a counter or flag which the script raises elsewhere. */
function findVerdict({ whole, statements }: Outline): Stretch | undefined {
  const ending = statements.findIndex(({ code }) => SUCCESS.test(code) && !/\b(if|unless)\b/.test(code));
  return statements.slice(0, ending < 0 ? undefined : ending).findLast(({ code }) => {
    const name = VERDICTS.map((form) => form.exec(code)?.[1]).find(Boolean);
    const raised = `\\$${name}\\s*(\\+\\+|[+|]\\|?=|=\\s*[1-9])|\\+\\+\\$${name}\\b|push[\\s(]*@${name}\\b`;
    return name !== undefined && new RegExp(raised).test(whole.code);
  });
}

/** The folder after `chdir dirname(__FILE__) . '/..'` or `chdir 'folder'`; undefined after any other. */
function folderAfter(call: Call, file: string, { whole }: Outline): string | undefined {
  const [move, ...others] = usesOf(whole, "chdir");
  if (!move) return call.cwd;
  const form = /^chdir[\s(]*(dirname\(__FILE__\)\s*\.\s*)?"[^"]*"[\s)]*(or\b|\|\||$)/.exec(move.code);
  const [folder] = stringsIn(move);
  if (!form || folder === undefined || /[$@]/.test(folder) || others.length > 0) return undefined;
  return form[1] ? posix.dirname(call.resolve(file)) + folder : folder;
}

/** A script whose one command is spelled out, and gives the script its status. */
function traceHandOver(
  call: Call,
  file: string,
  source: Source,
  outline: Outline,
  args: readonly string[],
): Trace | undefined {
  const [only, ...others] = launches(outline, true);
  const statement = outline.statements.find(({ offset, code }) => only && offset + code.length > only.offset);
  const form =
    /^(?:exit[\s(]*system(?<words>\s*\((?:[\s(),]|"[^"]*")*)(?<shift>>>\s*8[\s)]*)?|exec(?:[\s(),]|"[^"]*")*)$/.exec(
      statement?.code ?? "",
    );
  const cwd = folderAfter(call, file, outline);
  if (!statement || !form || others.length > 0 || cwd === undefined) return undefined;
  const words = stringsIn(statement);
  if (words.length * 2 !== statement.code.split('"').length - 1 || /[$@]/.test(words.join())) return undefined;
  const at = source.locate(statement.offset);
  const made = writesFiles(outline) ? words.slice(1).filter((word) => word.startsWith("/")) : [];
  for (const path of made) call.workspace.record(path, inputOrigins(call, outline, args), at);
  const trace = call.run(words.length === 1 ? ["sh", "-c", ...words] : words, { at, cwd });
  // It may be comparing files that it has made from others, whose origin is not known.
  if (trace.checks.length === 0 && writesFiles(outline)) return undefined;
  const detail = "`system` gives a wait status, of which `exit` keeps only the low byte, 0";
  const isTruncated = form.groups?.words !== undefined && form.groups.shift === undefined;
  return isTruncated ? ignoring(trace, { cause: "status-dropped", at, detail }) : trace;
}

function traceAssertion(
  call: Call,
  file: string,
  source: Source,
  outline: Outline,
  args: readonly string[],
): Trace | undefined {
  const verdict = findVerdict(outline);
  const origins = inputOrigins(call, outline, args);
  if (!verdict || !(origins.includes(Unknown.repository) || origins.includes(Unknown.product))) return undefined;
  // A flag may choose an early way out, and a generator or bot counts its errors too.
  const mayLeaveEarly =
    args.some((arg) => arg.startsWith("-")) &&
    usesOf(outline.whole, "exit").some(({ code, offset }) => SUCCESS.test(code) && offset < verdict.offset);
  const hasOtherWork = writesFiles(outline) || launches(outline, false).length > 0;
  const purpose = purposeOf(file, args);
  if (mayLeaveEarly || purpose === "chore" || (hasOtherWork && purpose !== "check")) return undefined;
  return via(
    call.check({ tool: "perl", kind: "assertion", basis: "assertion" }),
    source.locate(verdict.offset),
    "exit",
  );
}

/** It can only fail where it cannot open, make or move a file. */
function onlyMovesText(outline: Outline): boolean {
  const { whole } = outline;
  const guarded = /\b(open|opendir|close|mkdir|rename|unlink|chdir|copy)\b[^;{}]*?(\bor|\|\|)\s*die\b/g;
  const rest = { ...whole, code: whole.code.replace(guarded, "") };
  return (
    launches(outline, true).length === 0 &&
    usesOf(rest, "exit|die|croak|confess|eval").every(({ code }) => SUCCESS.test(code)) &&
    usesOf(whole, "use|require").every(({ code }) => PLAIN_MODULE.test(code)) &&
    !/\bdo\s*["$(]/.test(whole.code)
  );
}

/** Answers only for the few shapes of script that are certain from their outline. */
export function tracePerl(call: Call, file: string, source: Source, args: readonly string[]): Trace | undefined {
  const outline = call.repo.remember(outlinePerl, source.text, () => outlinePerl(source));
  // An `END` block can replace the status.
  if (!outline || /\$\?\s*=[^=]/.test(outline.whole.code)) return undefined;
  const check = traceHandOver(call, file, source, outline, args) ?? traceAssertion(call, file, source, outline, args);
  if (check || !onlyMovesText(outline)) return check;
  if (writesFiles(outline)) call.workspace.learn("generated", call.at);
  return activity("bookkeeping", baseName(file), derivedFrom(inputOrigins(call, outline, args)));
}
