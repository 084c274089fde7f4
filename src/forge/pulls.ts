import * as v from "valibot";
import { ForgeError, type GitHub } from "./client.ts";
import { pageOf, PAGING, wholeList } from "./connection.ts";
import { type Repository, routeOf } from "./repository.ts";

const Labels = v.array(v.object({ name: v.string() }));
const Text = v.nullish(v.string(), "");

const PullSchema = v.object({
  number: v.number(),
  html_url: v.string(),
  state: v.picklist(["open", "closed"]),
  merged_at: v.nullish(v.string()),
  draft: v.optional(v.boolean()),
  body: Text,
  labels: Labels,
  user: v.nullable(v.object({ login: v.string() })),
  head: v.object({ ref: v.string(), sha: v.string(), repo: v.nullable(v.object({ id: v.number() })) }),
});
export type Pull = v.InferOutput<typeof PullSchema>;

export interface OpenPull {
  readonly number: number;
  readonly body: string;
  readonly labels: readonly { readonly name: string }[];
  /** Both sides of each rename. Undefined where the list is cut off, or was not asked for. */
  readonly paths?: readonly string[];
}

/* GraphQL gives fifty pull requests with their files in one request, a total to check the list against, and cursors,
 * which do not shift when a pull request is closed between two pages. Search lags, so it is never used. */
const OPEN_PULLS = `query OpenPulls($owner: String!, $name: String!, $after: String, $withPaths: Boolean!) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, first: 50, after: $after) {
      ${PAGING}
      nodes {
        number body changedFiles
        labels(first: 100) { nodes { name } }
        files(first: 100) @include(if: $withPaths) { nodes { path changeType } }
      }
    }
  }
}`;

const OpenNode = v.object({
  number: v.number(),
  body: Text,
  changedFiles: v.number(),
  labels: v.object({ nodes: Labels }),
  files: v.nullish(v.object({ nodes: v.array(v.object({ path: v.string(), changeType: v.string() })) })),
});
const OpenPage = v.object({ repository: v.object({ pullRequests: pageOf(OpenNode) }) });
const Files = v.array(v.object({ filename: v.string(), previous_filename: v.optional(v.string()) }));

/** Labels are the same whatever their case. */
export const hasLabel = ({ labels }: Pick<OpenPull, "labels">, label: string): boolean =>
  labels.some(({ name }) => name.toLowerCase() === label.toLowerCase());

/** The pull requests of one repository. */
export class Pulls {
  private readonly route: string;

  constructor(
    private readonly github: GitHub,
    readonly repository: Repository,
  ) {
    this.route = routeOf(repository);
  }

  /** Whom the token stands for. Unlike `GET /user`, this answers for an app's token too. */
  async viewer(): Promise<string> {
    const schema = v.object({ viewer: v.object({ login: v.string() }) });
    return (await this.github.graphql("query Viewer { viewer { login } }", {}, schema)).viewer.login;
  }

  async open(withPaths: boolean): Promise<OpenPull[]> {
    const { owner, name } = this.repository;
    const nodes = await wholeList("open pull requests", async (after) => {
      const page = await this.github.graphql(OPEN_PULLS, { owner, name, after, withPaths }, OpenPage);
      return page.repository.pullRequests;
    });
    const pulls: OpenPull[] = [];
    for (const node of nodes) {
      const paths = withPaths ? await this.pathsOf(node) : undefined;
      pulls.push({ number: node.number, body: node.body, labels: node.labels.nodes, paths });
    }
    return pulls;
  }

  get(number: number): Promise<Pull> {
    return this.github.get(`${this.route}/pulls/${number}`, PullSchema);
  }

  /** Those of any state whose head is this branch. */
  async from(branch: string): Promise<Pull[]> {
    const head = encodeURIComponent(`${this.repository.owner}:${branch}`);
    return (await this.github.pages(`${this.route}/pulls?state=all&head=${head}`, v.array(PullSchema))).flat();
  }

  createDraft(draft: { title: string; body: string; head: string }): Promise<Pull> {
    const body = { ...draft, base: this.repository.defaultBranch, draft: true };
    return this.github.write({ method: "POST", path: `${this.route}/pulls`, body, effect: "create" }, PullSchema);
  }

  async addLabel(number: number, label: string): Promise<void> {
    const path = `${this.route}/issues/${number}/labels`;
    await this.github.write({ method: "POST", path, body: { labels: [label] }, effect: "update" }, Labels);
  }

  async close(number: number): Promise<void> {
    const path = `${this.route}/pulls/${number}`;
    const body = { state: "closed" };
    const { state } = await this.github.write({ method: "PATCH", path, body, effect: "update" }, PullSchema);
    if (state !== "closed") throw new ForgeError(`#${number} could not be closed`);
  }

  /** Each reviewer is `@user` or `@organisation/team`. */
  async requestReviewers(number: number, names: readonly string[]): Promise<void> {
    const body = {
      reviewers: names.filter((name) => !name.includes("/")).map((name) => name.slice(1)),
      team_reviewers: names.flatMap((name) => name.split("/")[1] ?? []),
    };
    const path = `${this.route}/pulls/${number}/requested_reviewers`;
    await this.github.write({ method: "POST", path, body, effect: "update" }, v.unknown());
  }

  /** Only REST names the old side of a rename. Its list stops at 3,000 files. */
  private async pathsOf({ number, changedFiles, files }: v.InferOutput<typeof OpenNode>): Promise<OpenPull["paths"]> {
    const listed = files?.nodes ?? [];
    if (listed.length === changedFiles && listed.every(({ changeType }) => changeType !== "RENAMED"))
      return listed.map(({ path }) => path);
    const all = (await this.github.pages(`${this.route}/pulls/${number}/files`, Files)).flat();
    if (all.length < changedFiles) return undefined;
    return all.flatMap(({ filename, previous_filename: old }) => (old === undefined ? filename : [filename, old]));
  }
}
