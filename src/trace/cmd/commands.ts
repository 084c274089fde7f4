import type { Location, Source } from "../../repo/source.ts";
import { ignoring } from "../trace.ts";
import { resolvePath } from "../workspace.ts";
import { bounded, display } from "../value.ts";
import { isFailure, negate } from "../windows/answers.ts";
import { expecting, inBackground } from "../windows/launching.ts";
import { afterProgram, describeCommand } from "../windows/failures.ts";
import { markTested } from "../windows/process.ts";
import { findBuiltin } from "./builtins.ts";
import { expand, readsErrorLevel, splitWords, unquote } from "./expansion.ts";
import { compile, runBatch } from "./interpreter.ts";
import { type Frame, type State, WORDING } from "./state.ts";
import { type Command, parseBatch } from "./syntax.ts";

/** Programs that are installed on Windows as batch files. Their own readers know what they do. */
const BATCH_LAUNCHERS = /^(?:npm|npx|yarn|mvnw?|gradlew?|ant|sbt|composer|bundle|rake|flutter|az|gcloud)$/i;

const BATCH_ENDING = /\.(?:bat|cmd)$/i;

interface Launch {
  readonly words: readonly string[];
  readonly command: Command;
  readonly stdin: Source | undefined;
}

export function runCommand(frame: Frame, state: State, command: Command, stdin?: Source): State[] {
  const line = expand(frame, state, command.text).replace(/^[\s@]+/, "");
  frame.run.charge(line);
  const ready = readsErrorLevel(frame, state, command.text) ? markTested(state) : state;
  const isCalled = /^call(?=[\s:]|$)/i.test(line);
  const text = isCalled ? line.slice("call".length).trimStart() : line;
  if (text === "") return [ready];
  const name = /^(?:echo(?=[.:(])|cd(?=[.\\])|[a-z]+(?=[\s/:"]|$))/i.exec(text)?.[0].toLowerCase() ?? "";
  const builtin = findBuiltin(name);
  if (builtin) return builtin(frame, { ...ready, succeeded: true }, text.slice(name.length), command.at);
  // A drive letter alone changes the drive, and `cd /d` usually follows.
  if (/^[a-z]:\s*$/i.test(text)) return [ready];

  const launch = { words: splitWords(text), command, stdin };
  if (name === "start") return start(frame, ready, launch);
  if (text.startsWith(":")) return callLabel(frame, ready, launch);
  return runExternal(frame, ready, launch, isCalled);
}

/** Runs a batch file or subroutine in this process, from the line at `index`. */
function enter(
  frame: Frame,
  state: State,
  args: readonly string[],
  index: number,
  label: string,
  at: Location,
): State[] {
  const { run } = frame;
  if (!run.mayDescend(state, run.depth, at)) return [state];
  return run
    .within(at, label, () => runBatch(frame, { ...state, args, successor: undefined }, index))
    .map((end) => {
      const failed = isFailure(end.errorLevel);
      const failure = failed === true ? { command: label, at, isTested: false } : end.failure;
      return { ...end, args: state.args, successor: state.successor, succeeded: negate(failed), failure };
    });
}

/** https://learn.microsoft.com/windows-server/administration/windows-commands/call */
function callLabel(frame: Frame, state: State, { words: [label = "", ...rest], command: { at } }: Launch): State[] {
  const index = frame.batch.labels.get(label.slice(1).toLowerCase());
  if (index !== undefined) return enter(frame, state, [state.args[0] ?? "", ...rest], index, `call ${label}`, at);
  frame.run.doubt(state, at, "unknown-task", `the label \`${display(label)}\` is not found`);
  return [state];
}

/** The present folder is searched first, with each ending in `PATHEXT`. */
function runExternal(frame: Frame, state: State, launch: Launch, isCalled: boolean): State[] {
  const { run } = frame;
  const { at } = launch.command;
  const [written = "", ...rest] = launch.words;
  const name = unquote(written);
  const call = run.callIn(state, [name], at);
  const isLauncher = BATCH_LAUNCHERS.test(call.program) && !/\.exe$/i.test(name);
  const path = (BATCH_ENDING.test(name) ? [name] : [`${name}.bat`, `${name}.cmd`]).find(
    (file) => call.kind(file) === "file",
  );
  const inRepo = path === undefined || isLauncher ? undefined : call.repoPath(path);
  const parsed = inRepo === undefined ? undefined : call.repo.parsed(inRepo, parseBatch);
  let ends: State[];
  if (parsed && path !== undefined) {
    const batch = run.within(at, name, () => compile(run, state, parsed));
    const file = /\.cmd$/i.test(path) ? "cmd" : "bat";
    ends = enter({ ...frame, batch, file }, state, [call.resolve(path), ...rest], 0, name, at);
  } else ends = runProgram(frame, state, launch);
  if (isCalled || !(isLauncher || parsed || BATCH_ENDING.test(name))) return ends;
  const successor = { name: display(name), at };
  return ends.map((end) => ({ ...end, successor }));
}

function runProgram({ run }: Frame, state: State, { words, command: { at, isStatusRead }, stdin }: Launch): State[] {
  const argv = words.map(unquote);
  const { trace, code } = expecting(run.trace(state, argv, at, stdin), isStatusRead);
  return run.launch(state, trace, at).map((result) => {
    const errorLevel = result.faulted ? result.status : code;
    const end = afterProgram(result, WORDING, describeCommand(argv), at);
    return {
      ...end,
      errorLevel,
      succeeded: negate(isFailure(errorLevel)),
      output: bounded(end.output + result.stdout),
    };
  });
}

/** Only `/wait` gives the program's exit code: https://learn.microsoft.com/windows-server/administration/windows-commands/start */
function start(frame: Frame, state: State, launch: Launch): State[] {
  const { at } = launch.command;
  const words = launch.words.slice(1);
  let [cwd, waits, hasTitle] = [state.cwd, false, false];
  for (let [word] = words; word !== undefined; [word] = words) {
    const isTitle: boolean = !hasTitle && word.startsWith('"');
    if (!isTitle && !/^\/\w+$/.test(word)) break;
    words.shift();
    hasTitle ||= isTitle;
    waits ||= /^\/w/i.test(word);
    if (/^\/d$/i.test(word)) cwd = resolvePath(cwd, unquote(words.shift() ?? ""));
  }
  if (words.length === 0) return [state];
  if (waits)
    return runProgram(frame, { ...state, cwd }, { ...launch, words }).map((end) => ({ ...end, cwd: state.cwd }));
  const argv = words.map(unquote);
  const loss = { cause: "background", at, detail: `\`start\` does not wait for \`${describeCommand(argv)}\`` } as const;
  const { run } = frame;
  run.launch(state, ignoring(inBackground(run.callIn({ ...state, cwd }, argv, at)), loss), at);
  return [state];
}
