import type { Location } from "../../repo/source.ts";
import { calculate } from "../shell/arithmetic.ts";
import { activity } from "../trace.ts";
import { bounded, derivedFrom, isKnown, Unknown } from "../value.ts";
import { answer, isFailure } from "../windows/answers.ts";
import { dropFailure, forceSuccess } from "../windows/failures.ts";
import { popFolder } from "../windows/process.ts";
import { resolvePath } from "../workspace.ts";
import { splitWords, unquote } from "./expansion.ts";
import { type Frame, type State, WORDING } from "./state.ts";

/** `rest` is the line after the command's name, with its variables filled in. */
type Builtin = (frame: Frame, state: State, rest: string, at: Location) => State[];

const print = (state: State, text: string): State => ({ ...state, output: bounded(state.output + text) });

const withoutSwitches = (rest: string): string => unquote(rest.replace(/(?:^|\s)\/[a-z](?=\s|$)/gi, "")).trim();

/**
 * Microsoft's reference does not say which built-in commands reset the error level when they succeed. The split here
 * follows the experiments reported at https://stackoverflow.com/q/34968009.
 */
const cleared = (state: State, name: string): State => ({
  ...dropFailure(state, WORDING, "sequence", `and \`${name}\` then resets the error level`),
  errorLevel: 0,
});

const KEEP_ERROR_LEVEL = ["cls", "title", "pause", "break", "rd", "rmdir", "path", "prompt"];
const CLEAR_ERROR_LEVEL = "copy move del erase dir md mkdir mklink ren rename ver vol color date time".split(" ");

/** `set /a` with one operator at most; anything more is unknown. */
function arithmetic({ run }: Frame, state: State, expression: string): State {
  const [, name, compound, rest = ""] = /^\s*(\w+)\s*([-+*/]?)=(.*)$/.exec(unquote(expression)) ?? [];
  if (name === undefined) return state;
  const terms = `${compound ? name + compound : ""}${rest}`.split(/([-+*/])/).map((term) => term.trim());
  const values = terms.map((term) => (/^[a-z_]\w*$/i.test(term) ? run.variable(state, term) || "0" : term));
  const [left = "0", operator = "+", right = "0"] = values;
  return run.setVariable(
    state,
    name,
    values.length > 3 ? derivedFrom(...values) : calculate(left || "0", operator, right),
  );
}

/** https://learn.microsoft.com/windows-server/administration/windows-commands/set_1 */
const set: Builtin = (frame, state, rest) => {
  const [, mode = "", body = ""] = /^\s*(?:\/([ap]))?\s*(.*)$/is.exec(rest) ?? [];
  const [, name, value = ""] = /^"([^=]+)=(.*)"/s.exec(body) ?? /^([^=]+)=(.*)$/s.exec(body) ?? [];
  if (name === undefined) return [print(state, Unknown.input)];
  const next = /a/i.test(mode)
    ? arithmetic(frame, state, body)
    : frame.run.setVariable(state, name, mode ? Unknown.input : value.trimEnd());
  return [frame.file === "cmd" ? cleared(next, "set") : next];
};

/** https://learn.microsoft.com/windows-server/administration/windows-commands/exit */
const exit: Builtin = ({ run }, state, rest, at) => {
  const flow = { kind: /\/b/i.test(rest) ? "return" : "exit", at } as const;
  const [given] = splitWords(unquote(rest.replace(/\/b/i, "")));
  if (given === undefined) return [{ ...state, flow }];
  const code = Number(given) || 0;
  const isLevel = typeof state.errorLevel !== "number" && given === state.errorLevel.origins;
  const fails = isLevel ? isFailure(state.errorLevel) : answer(isKnown(given) ? code !== 0 : undefined, given);
  return run.branch(state, fails, at, (side, holds) =>
    holds
      ? run.raise(side, at).map((raised) => ({ ...raised, errorLevel: code || 1, flow }))
      : [{ ...forceSuccess(side, `exit${flow.kind === "return" ? " /b" : ""} 0`, at), errorLevel: 0, flow }],
  );
};

/** Restores what the latest `setlocal` put aside. */
export const endLocal = (state: State): State => ({ ...state, ...state.saved.at(-1), saved: state.saved.slice(0, -1) });

const setLocal: Builtin = (_frame, state, rest) => {
  const { env, cwd, delaysExpansion } = state;
  const delays = /enabledelayed/i.test(rest) || (delaysExpansion && !/disabledelayed/i.test(rest));
  return [
    { ...cleared(state, "setlocal"), saved: [...state.saved, { env, cwd, delaysExpansion }], delaysExpansion: delays },
  ];
};

const changeFolder: Builtin = (_frame, state, rest) => [
  { ...cleared(state, "cd"), cwd: resolvePath(state.cwd, withoutSwitches(rest)) },
];

const BUILTINS: Readonly<Record<string, Builtin>> = {
  set,
  exit,
  cd: changeFolder,
  chdir: changeFolder,
  pushd: (_frame, state, rest) => [
    {
      ...cleared(state, "pushd"),
      cwd: resolvePath(state.cwd, withoutSwitches(rest)),
      folders: [...state.folders, state.cwd],
    },
  ],
  popd: (_frame, state) => [popFolder(state)],
  setlocal: setLocal,
  endlocal: (_frame, state) => [endLocal(state)],
  shift: (_frame, state, rest) => [{ ...state, args: state.args.toSpliced(Number(/\d/.exec(rest)?.[0] ?? 0), 1) }],
  goto: (_frame, state, rest, at) => {
    const label = /[^\s:]+/.exec(rest)?.[0].toLowerCase();
    return [{ ...state, flow: label === "eof" ? { kind: "return", at } : { kind: "goto", label, at } }];
  },
  echo: (_frame, state, rest) => [
    /^\s+o(?:n|ff)\s*$/i.test(rest) ? state : print(state, `${rest.slice(1).trimEnd()}\n`),
  ],
  type: ({ run }, state, rest) => [print(cleared(state, "type"), run.read(state, withoutSwitches(rest)))],
};

export function findBuiltin(name: string): Builtin | undefined {
  if (Object.hasOwn(BUILTINS, name)) return BUILTINS[name];
  const clears = CLEAR_ERROR_LEVEL.includes(name);
  if (!clears && !KEEP_ERROR_LEVEL.includes(name)) return undefined;
  return ({ run }, state, _rest, at) => {
    run.note(state, activity("bookkeeping", name), at, name);
    return [clears ? print(cleared(state, name), Unknown.input) : state];
  };
}
