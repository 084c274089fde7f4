import type { Location, Source } from "../../repo/source.ts";
import { Call, type ShellOptions } from "../call.ts";
import { type Experiment, isClean } from "../experiment.ts";
import type { Hop } from "../trace.ts";
import { display } from "../value.ts";
import type { State } from "./state.ts";

/** Which answer the surrounding script needs from a command in order to succeed. */
export type Want =
  /** It stands alone, so it is meant to succeed. */
  | "alone"
  | "yes"
  | "no"
  /** It only chooses a branch. */
  | "either"
  /** Its failure only leads to `true` or a message. */
  | "shown";

/** What the whole run of one shell process shares. */
export interface Process {
  readonly call: Call;
  readonly options: ShellOptions;
  readonly experiment: Experiment;
  /** Where each checking tool runs whose success the script treats as the error. */
  readonly expectedToFail: Map<string, Location>;
  /** How many commands have been run, counting each state. */
  work: number;
  /** How many questions have been answered both ways. */
  forks: number;
  /** How many times a variable was read that nothing sets. */
  absences: number;
}

/** Where in the script the interpreter stands. */
export interface Context {
  readonly process: Process;
  readonly source: Source;
  /** The function calls and `source` commands that lead here, innermost first. */
  readonly hops: readonly Hop[];
  readonly want: Want;
  /** Where the test stands that errexit is suspended for, if it is. */
  readonly testedAt: Location | undefined;
  /** The kind of condition that this command is part of. */
  readonly clause: "if" | "loop" | undefined;
  /** Whether the enclosing function is a mere predicate, so that `return 1` is an answer and no failure. */
  readonly inPredicate: boolean;
  /** Whether the output goes to a variable, a pipe or a file. */
  readonly captured: boolean;
  /** While a trap runs: the status that a bare `exit` gives. */
  readonly trap: { readonly status: number; readonly at: Location } | undefined;
  readonly depth: number;
  /** Whether the clean world runs this code too, although not in step with the states at hand. */
  readonly besideClean: boolean;
}

/** Copies field by field, for the reason that `updated` does. */
export function within(context: Context, changes: Partial<Context>): Context {
  const { process, source, hops, want, testedAt, clause, inPredicate, captured, trap, depth, besideClean } = context;
  return Object.assign(
    { process, source, hops, want, testedAt, clause, inPredicate, captured, trap, depth, besideClean },
    changes,
  );
}

interface Range {
  readonly pos: number;
  readonly end: number;
}

export const locate = (context: Context, node: Pick<Range, "pos">): Location => context.source.locate(node.pos);

export const textOf = (context: Context, node: Range): string => context.source.text.slice(node.pos, node.end);

const MAX_QUOTED = 48;

/** The start of a command, in backticks, for a message. */
export function quote(context: Context, node: Range): string {
  const text = display(textOf(context, node)).replace(/\\\n/g, " ").replace(/\s+/g, " ").trim();
  return `\`${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED - 1).trimEnd()}…` : text}\``;
}

export const callFor = (context: Context, state: State, argv: readonly string[], at: Location): Call =>
  new Call(context.process.call.tracer, argv, state.cwd, state.env, at, state.stdin);

/** Whether these states are here only because something failed. */
export const reacts = (states: readonly State[], context: Context): boolean =>
  !context.besideClean && !states.some(isClean);

/** The context for running one state apart from the others that came with it. */
export const apart = (context: Context, isReaction: boolean): Context => within(context, { besideClean: !isReaction });
