import type { Run } from "../../windows/run.ts";
import { Bound, type Invocation } from "../parameters.ts";
import type { State } from "../state.ts";
import type { Parameter } from "../syntax/tree.ts";

export type Cmdlet = (run: Run, state: State, invocation: Invocation) => State[];

/** By lower-case name. */
export type Cmdlets = Readonly<Record<string, Cmdlet>>;

/** `path|literalpath` has an alias, `-force` is a switch, and `rest...` takes the remaining values. */
const readParameter = (written: string): Parameter => ({
  names: written.replace(/^-|\.\.\.$/g, "").split("|"),
  type: written.startsWith("-") ? "switch" : undefined,
  takesRest: written.endsWith("..."),
});

/**
 * A cmdlet that gets its arguments bound. `signature` lists the positional parameters in order, and the switches that a
 * value may follow. Any other parameter is found under the name that the script gives it.
 */
export const cmdlet =
  (signature: string, body: (run: Run, state: State, given: Bound, invocation: Invocation) => State[]): Cmdlet =>
  (run, state, invocation) =>
    body(run, state, new Bound(signature.split(" ").map(readParameter), invocation.args, true), invocation);
