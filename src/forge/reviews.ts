import * as v from "valibot";
import { ForgeError, type GitHub } from "./client.ts";
import { pageOf, PAGING, wholeList } from "./connection.ts";
import { type Repository, routeOf } from "./repository.ts";

export interface CheckResult {
  readonly name: string;
  readonly result: "passed" | "failed" | "skipped" | "pending";
  readonly detail: string;
}

const Text = v.nullish(v.string(), "");

const CheckRuns = v.object({
  total_count: v.number(),
  check_runs: v.array(
    v.object({
      name: v.string(),
      conclusion: Text,
      output: v.object({ title: Text, summary: Text, text: Text }),
    }),
  ),
});
const Statuses = v.object({
  total_count: v.number(),
  statuses: v.array(v.object({ context: v.string(), state: v.string(), description: Text })),
});

/** A run that was cancelled or waits for approval has given no verdict. */
const RESULTS: Readonly<Record<string, CheckResult["result"]>> = {
  success: "passed",
  failure: "failed",
  error: "failed",
  timed_out: "failed",
  neutral: "skipped",
  skipped: "skipped",
};

const THREADS = `query Threads($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 50, after: $after) {
        ${PAGING}
        nodes {
          id path isResolved
          comments(first: 100) { nodes { fullDatabaseId body authorAssociation viewerDidAuthor } }
        }
      }
    }
  }
}`;
const RESOLVE =
  "mutation Resolve($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { isResolved } } }";

const Comment = v.object({
  fullDatabaseId: v.string(),
  body: v.string(),
  authorAssociation: v.string(),
  viewerDidAuthor: v.boolean(),
});
const ThreadSchema = v.object({
  id: v.string(),
  path: v.string(),
  isResolved: v.boolean(),
  comments: v.pipe(
    v.object({ nodes: v.tupleWithRest([Comment], Comment) }),
    v.transform(({ nodes }) => nodes),
  ),
});
export type Thread = v.InferOutput<typeof ThreadSchema>;

const ThreadPage = v.object({
  repository: v.object({ pullRequest: v.object({ reviewThreads: pageOf(ThreadSchema) }) }),
});

/** What CI and reviewers say of a pull request. */
export class Reviews {
  constructor(
    private readonly github: GitHub,
    private readonly repository: Repository,
  ) {}

  /** Check runs and commit statuses are separate lists. */
  async checks(commit: string): Promise<CheckResult[]> {
    const route = `${routeOf(this.repository)}/commits/${commit}`;
    const runs = await this.github.pages(`${route}/check-runs`, CheckRuns);
    const statuses = await this.github.pages(`${route}/status`, Statuses);
    const found = [
      ...runs
        .flatMap((page) => page.check_runs)
        .map(({ name, conclusion, output }) => ({ name, state: conclusion, detail: Object.values(output).join("\n") })),
      ...statuses
        .flatMap((page) => page.statuses)
        .map(({ context, state, description }) => ({ name: context, state, detail: description })),
    ];
    if (found.length < (runs.at(-1)?.total_count ?? 0) + (statuses.at(-1)?.total_count ?? 0))
      throw new ForgeError(`GitHub's list of checks on ${commit} is incomplete`);
    return found.map(({ name, state, detail }) => ({ name, result: RESULTS[state] ?? "pending", detail }));
  }

  async unresolved(number: number): Promise<Thread[]> {
    const { owner, name } = this.repository;
    const threads = await wholeList(`review threads on #${number}`, async (after) => {
      const page = await this.github.graphql(THREADS, { owner, name, number, after }, ThreadPage);
      return page.repository.pullRequest.reviewThreads;
    });
    return threads.filter(({ isResolved }) => !isResolved);
  }

  /** GitHub takes replies to a thread's first comment only. */
  async reply(number: number, { comments: [first] }: Thread, body: string): Promise<void> {
    const path = `${routeOf(this.repository)}/pulls/${number}/comments/${first.fullDatabaseId}/replies`;
    await this.github.write({ method: "POST", path, body: { body }, effect: "create" }, v.unknown());
  }

  async resolve({ id }: Thread): Promise<void> {
    await this.github.graphql(RESOLVE, { id }, v.unknown());
  }
}
