import type { Pulls } from "../forge/pulls.ts";
import type { Reviews } from "../forge/reviews.ts";
import type { Objection } from "./agents/answers.ts";
import type { Evidence } from "./agents/briefs.ts";
import type { Candidates, Finding } from "./finding.ts";
import type { Policy } from "./policy.ts";
import type { Ledger } from "./state/ledger.ts";
import type { Gate, Task } from "./state/task.ts";
import type { Vault } from "./state/vault.ts";

/* What a run is made of. The rules are written against these, so that every order of events can be tried cheaply. */

export interface Success {
  readonly kind: "passed";
  readonly proved: { readonly commit: string; readonly gates: Gate[] };
}

export interface Failure {
  readonly gates: readonly Gate[];
  /** The commit that the next attempt goes on from. Work that broke a boundary is not kept. */
  readonly unfinished?: string;
  /** No further attempt can help. */
  readonly isFinal?: boolean;
}

/** All that touches git or runs code, for one track. */
export interface Workshop {
  /** Why a finding's proof does not hold at the pin, if it does not. */
  doubt(finding: Finding): Promise<string | undefined>;
  /** Lets the agent try, and gives the commit made of its files. */
  attempt(task: Task, evidence: readonly Evidence[], signal: AbortSignal): Promise<string | Failure | Objection>;
  judge(task: Task, commit: string, signal: AbortSignal): Promise<Success | Failure | Objection>;
  /** Whether this run could supply a gate that was not run. */
  canComplete(task: Task): boolean;
  /** Takes over a commit of the private track. */
  adopt(commit: string): void;
  /** Makes the task's branch and patch. */
  keep(task: Task, commit: string): void;
  /** Removes them, and the task's logs. */
  discard(task: Task): void;
  has(commit: string): boolean;
  isMerged(task: Task, commit: string): boolean;
  changedPaths(from: string, to: string): string[];
  push(task: Task, commit: string): void;
}

export interface Track {
  readonly ledger: Ledger;
  readonly workshop: Workshop;
}

/** The default branch, as freshly fetched. */
export interface Pinned {
  readonly commit: string;
  readonly policy: Policy;
  readonly workshop: Workshop;
  readonly privateWorkshop: () => Workshop;
  /** @param taken Paths that public work holds. */
  gather(taken: readonly string[], hasRoom: boolean): Promise<Candidates>;
}

export interface Forge {
  readonly pulls: Pulls;
  readonly reviews: Reviews;
  /** Whether the notice was delivered; undefined if that cannot be told. */
  readonly notify?: (text: string) => Promise<boolean | undefined>;
}

export interface Context {
  readonly ledger: Ledger;
  readonly privateLedger: Ledger;
  readonly vault: Vault;
  readonly forge?: Forge;
  readonly pin: () => Pinned;
  readonly jobs: number;
  readonly progress: (line: string) => void;
}

/** What publishing is given. It has no way to a private finding. */
export interface Publisher extends Track {
  readonly forge: Forge;
  readonly policy: Policy;
  readonly progress: Context["progress"];
}
