import * as v from "valibot";
import { sha256 } from "../../repo/hashes.ts";
import { FindingSchema } from "../finding.ts";
import { OwnerSchema } from "./processes.ts";

const Commit = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/));

/** Review threads, with how many requests each held at the time. */
const Threads = v.array(v.object({ thread: v.string(), comments: v.number() }));

const GateSchema = v.object({
  gate: v.string(),
  result: v.picklist(["passed", "failed", "not_run"]),
  /** Written by groundwire from what it ran, and fit to publish. */
  detail: v.string(),
  /** What a failing command or the reviewer said. It goes to the agent and never to the forge. */
  output: v.optional(v.string()),
  class: v.optional(v.literal("self_referential")),
});
export type Gate = v.InferOutput<typeof GateSchema>;

/** In these a task holds its finding, its paths and a slot. In the others it does while its pull request is open. */
const ACTIVE = ["working", "ready", "publishing", "published", "handed_off", "escalated"] as const;

export const TaskSchema = v.object({
  id: v.pipe(v.string(), v.regex(/^[a-z\d-]+$/)),
  finding: FindingSchema,
  state: v.picklist([...ACTIVE, "merged", "closed", "failed", "cancelled"]),
  /** Why it has ended, or what it waits for. */
  reason: v.optional(v.string()),
  /** The process that alone may change it. */
  owner: v.optional(OwnerSchema),
  base: Commit,
  branch: v.string(),
  /** The agent's finished attempts. */
  attempts: v.number(),
  /** The agent's work, not yet through the gates. */
  candidate: v.optional(Commit),
  /** Work that failed them, from which the next attempt goes on. */
  unfinished: v.optional(Commit),
  /** The last commit that passed them. */
  commit: v.optional(Commit),
  gates: v.array(GateSchema),
  /** The commit that the forge is known to have. */
  pushed: v.optional(Commit),
  pull: v.optional(
    v.object({
      number: v.number(),
      url: v.string(),
      /** GitHub answered this task's own request with it. Otherwise it was found afterwards. */
      made: v.boolean(),
      open: v.boolean(),
    }),
  ),
  revisions: v.optional(v.number()),
  /** Set during a revision: the threads that the agent is shown. */
  asked: v.optional(Threads),
  /** Set until a revision is delivered: the threads that it answers. */
  answers: v.optional(Threads),
  notice: v.optional(v.picklist(["unconfirmed", "sent"])),
});
export type Task = v.InferOutput<typeof TaskSchema>;

export const holdsSlot = ({ state, pull }: Task): boolean =>
  pull?.open === true || ACTIVE.some((active) => active === state);

export const digestOf = (...parts: readonly string[]): string => sha256(parts.join("\0")).slice(0, 16);

export type Assignment = Pick<Task, "finding" | "base" | "candidate">;

export function newTask({ finding, base, candidate }: Assignment, serial: number): Task {
  const words = finding.id.toLowerCase().match(/[a-z\d]+/g) ?? ["task"];
  const id = `${words.join("-").slice(0, 40).replace(/-$/, "")}-${serial}`;
  const branch = `groundwire/${id}-${digestOf(finding.id, base).slice(0, 6)}`;
  return { id, finding, state: "working", base, branch, candidate, attempts: 0, gates: [] };
}
