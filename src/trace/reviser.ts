import type { Work } from "../ci/pipeline.ts";
import type { Repo } from "../repo/repo.ts";
import type { Tree } from "../repo/tree.ts";
import type { Call } from "./call.ts";
import type { Trace } from "./trace.ts";

/**
 * Has the last word on what a command does, before its caller's handling of failures is applied. `work` is given
 * where the call is a whole step. Probes come into tracing this way.
 */
export type Reviser = (trace: Trace, call: Call, work?: Work) => Trace;

/** Gives the reviser that is in force for a tree. */
export type Teacher = (tree: Tree) => Reviser;

const revisers = new WeakMap<Repo, Reviser>();

export const setReviser = (repo: Repo, reviser: Reviser): void => void revisers.set(repo, reviser);

export const revised: Reviser = (trace, call, work) => revisers.get(call.repo)?.(trace, call, work) ?? trace;
