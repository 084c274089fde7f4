import type { CheckResult, Thread } from "../../forge/reviews.ts";
import type { Evidence } from "../agents/briefs.ts";
import type { Publisher } from "../context.ts";
import { anyCovers } from "../paths.ts";
import { sensitiveAmong } from "../policy.ts";
import { repair } from "../repair.ts";
import type { Task } from "../state/task.ts";
import { missingGates } from "./draft.ts";
import { replyMarker, replyOf, titleOf } from "./wording.ts";

/** Anyone can comment on a public pull request. Only these can set the agent to work. */
const TRUSTED = new Set(["OWNER", "MEMBER", "COLLABORATOR"]);

interface Proposal {
  readonly number: number;
  readonly url: string;
  readonly commit: string;
}

export const isFollowed = ({ state }: Task): boolean => state === "published" || state === "handed_off";

const isReply = ({ body, viewerDidAuthor }: Thread["comments"][number]): boolean =>
  viewerDidAuthor && body.includes("<!-- groundwire reply ");

const requestsIn = ({ comments }: Thread): Thread["comments"][number][] =>
  comments.filter((comment) => TRUSTED.has(comment.authorAssociation) && !isReply(comment));

const evidenceOf = (failures: readonly CheckResult[], threads: readonly Thread[]): Evidence[] => [
  ...failures.map(({ name, detail }) => ({ origin: `The check "${name}" failed:`, text: detail })),
  ...threads.flatMap((thread) => requestsIn(thread).map(({ body }) => ({ origin: `On ${thread.path}:`, text: body }))),
];

/** Push, reply, resolve. Each can be repeated after a kill. */
async function deliver(
  { ledger, workshop, forge }: Publisher,
  start: Task,
  { number, commit }: Proposal,
): Promise<Task> {
  workshop.keep(start, commit);
  workshop.push(start, commit);
  const task = ledger.change(start, { pushed: commit });
  for (const thread of await forge.reviews.unresolved(number)) {
    const answer = task.answers?.find((each) => each.thread === thread.id);
    // What was said since has not been answered.
    if (answer?.comments !== requestsIn(thread).length) continue;
    if (!thread.comments.some((comment) => isReply(comment) && comment.body.includes(replyMarker(commit))))
      await forge.reviews.reply(number, thread, replyOf(commit, thread.path, task.gates));
    await forge.reviews.resolve(thread);
  }
  return ledger.change(task, { answers: undefined, reason: "it waits for its checks" });
}

async function revise(
  publisher: Publisher,
  start: Task,
  proposal: Proposal,
  failures: readonly CheckResult[],
  threads: readonly Thread[],
): Promise<Task> {
  const { ledger, workshop, policy } = publisher;
  const leave = (reason: string): Task => ledger.change(start, { state: "escalated", reason });
  const { revisions = 0, asked } = start;
  if (asked === undefined && revisions >= policy.revisions)
    return leave("feedback remains, and its revisions are spent");
  const counts = threads.map((thread) => ({ thread: thread.id, comments: requestsIn(thread).length }));
  const task = asked ? start : ledger.change(start, { asked: counts, attempts: 0, revisions: revisions + 1 });
  const ending = await repair(publisher, task, evidenceOf(failures, threads));
  if (ending.kind === "security") return leave("a maintainer must decide how it goes on");
  if (ending.kind !== "passed") return leave(`the feedback was not met: ${ending.reason}`);

  const { commit } = ending.proved;
  const missing = missingGates({ ...task, ...ending.proved });
  if (missing.length > 0)
    return ledger.change(task, {
      reason: `its revision is not pushed, since the ${missing.join(" and ")} did not run`,
    });
  const changed = workshop.changedPaths(proposal.commit, commit);
  // A thread on a test is often answered in the code, but only one whose own file has changed is taken as settled.
  const answers = task.asked?.filter(({ thread }) =>
    threads.some(({ id, path }) => id === thread && anyCovers(changed, path)),
  );
  const revised = ledger.change(task, { ...ending.proved, candidate: undefined, asked: undefined, answers });
  return deliver(publisher, revised, { ...proposal, commit });
}

/** The notice is marked before it is sent, since a second cannot be taken back. */
async function handOff({ ledger, workshop, forge, policy }: Publisher, task: Task, proposal: Proposal): Promise<Task> {
  const surfaces = sensitiveAmong(workshop.changedPaths(task.base, proposal.commit), policy);
  const named = new Set([...policy.reviewers, ...surfaces.flatMap(({ reviewers }) => reviewers)]);
  // GitHub refuses to ask an author for a review.
  const self = named.size > 0 ? `@${await forge.pulls.viewer()}`.toLowerCase() : "";
  const reviewers = [...named].filter((name) => name.toLowerCase() !== self);
  if (reviewers.length > 0) await forge.pulls.requestReviewers(proposal.number, reviewers);
  if (forge.notify && task.notice === undefined && task.finding.security !== true) {
    ledger.change(task, { notice: "unconfirmed" });
    const isDelivered = await forge.notify(`Review requested: ${titleOf(task.finding)} ${proposal.url}`);
    if (isDelivered === false)
      return ledger.change(task, { notice: undefined, reason: "the webhook refused its notice" });
    if (isDelivered) ledger.change(task, { notice: "sent" });
  }
  return ledger.change(task, { state: "handed_off", reason: undefined });
}

/** One look at an open pull request, and the one step that it calls for. Nothing is polled. */
export async function followUp(publisher: Publisher, task: Task): Promise<Task> {
  const { ledger, forge } = publisher;
  const { pull, commit, pushed } = task;
  if (!pull || commit === undefined) return task;
  const proposal = { number: pull.number, url: pull.url, commit };
  const { state, head } = await forge.pulls.get(pull.number);
  if (state === "closed") return task;
  if (head.sha !== commit && head.sha !== pushed)
    return ledger.change(task, { state: "escalated", reason: "someone else has pushed to its branch" });
  if (task.answers) return deliver(publisher, task, proposal);

  const checks = await forge.reviews.checks(commit);
  const failures = checks.filter(({ result }) => result === "failed");
  const threads = (await forge.reviews.unresolved(pull.number)).filter((thread) => requestsIn(thread).length > 0);
  if (failures.length > 0 || threads.length > 0) return revise(publisher, task, proposal, failures, threads);
  const calm = ledger.change(task, { asked: undefined, candidate: undefined, unfinished: undefined });
  if (task.state === "handed_off") return task;
  // No check at all is not green: GitHub may be holding the runs for approval.
  const isGreen =
    checks.some(({ result }) => result === "passed") && !checks.some(({ result }) => result === "pending");
  return isGreen ? handOff(publisher, calm, proposal) : ledger.change(calm, { reason: "it waits for its checks" });
}
