import type { Location } from "../../repo/source.ts";
import { letGo } from "../experiment.ts";
import { Unknown, isKnown } from "../value.ts";
import { markTested } from "../windows/process.ts";
import type { Run } from "../windows/run.ts";
import { define, lookUp, type Outcome, type State } from "./state.ts";
import { textOf, type Value } from "./values.ts";

const ENVIRONMENT = /^env:[\\/]?/i;
const IS_EXIT_CODE = /^(?:\w+:)?lastexitcode$/i;

/** The automatic variables whose values are facts of the machine. */
const OF_THE_MACHINE =
  /^(?:home|host|error|pid|profile|executioncontext|matches|ps(?:home|cmdlet|culture|edition|style|versiontable)|\w+preference)$/;

function automatic(run: Run, state: State, name: string): Value {
  const { os } = run.call.tracer;
  switch (name) {
    case "true":
    case "iscoreclr":
      return true;
    case "false":
      return false;
    case "?":
      return state.succeeded;
    case "pwd":
      return state.cwd;
    case "psitem":
      return lookUp(state, "_") ?? null;
    case "iswindows":
    case "islinux":
    case "ismacos":
      return os ? name === `is${os}` : Unknown.input;
    default:
      return OF_THE_MACHINE.test(name) || !isKnown(name) ? Unknown.input : null;
  }
}

/** The variable's name, if this is a path on the `env:` drive. */
export const environmentName = (path: string): string | undefined =>
  ENVIRONMENT.test(path) ? path.replace(ENVIRONMENT, "") : undefined;

export function readVariable(run: Run, state: State, name: string): Outcome {
  const outside = environmentName(name);
  if (outside !== undefined) return { state, value: run.variable(state, outside) || null };
  const value = lookUp(state, name) ?? automatic(run, state, name.toLowerCase());
  run.charge(textOf(value));
  const seesFailure = name === "?" ? value === false : IS_EXIT_CODE.test(name) && Boolean(value);
  return { state: seesFailure ? markTested(state) : state, value };
}

export function writeVariable(run: Run, state: State, name: string, value: Value, at: Location): State {
  const outside = environmentName(name);
  if (outside !== undefined) return run.setVariable(state, outside, textOf(value));
  if (name.toLowerCase() === "null") return state;
  const next = define(state, name, value);
  if (!state.failure || value || !IS_EXIT_CODE.test(name)) return next;
  const detail = `\`$LASTEXITCODE\` is reset after \`${state.failure.command}\` fails`;
  return letGo({ ...next, failure: undefined }, { cause: "ignored", at, detail });
}
