/* A stand-in for GitHub that keeps state. It sends only the fields that it models. */

export const TOKEN = "made-up-forge-token";
export const VIEWER = "maintenance-bot";
const REPOSITORY_ID = 7;
const ROUTE = "/repos/acme/widget";
const MAX_FILES_LISTED = 3000;

const refusal = (status, message, detail?) => ({
  status,
  body: { message, ...(detail && { errors: [{ code: "custom", message: detail }] }) },
});

export class StandIn {
  pulls: { head: string }[] = [];
  /** By commit. */
  checkRuns = new Map();
  statuses = new Map();
  /** Every request that took effect, with its answer. */
  exchanges = [];
  pageSize = 50;
  isProtected = true;
  /** `drop` answers as if the label were set, and `forbid` refuses. */
  labelling = "keep";
  drafts = "keep";
  private comments = 0;

  /** `git` gives a branch's commit, and the files that it changes. */
  constructor(
    public url,
    private readonly git,
  ) {}

  openLabelled(label = "groundwire") {
    return this.pulls.filter(({ state, labels }) => state === "open" && labels.includes(label));
  }

  addPull(pull) {
    const added = {
      number: this.pulls.length + 1,
      state: "open",
      draft: false,
      author: "someone",
      title: "Other work",
      body: "",
      labels: [],
      threads: [],
      reviewers: [],
      ...pull,
    };
    added.head ??= `other-${added.number}`;
    this.pulls.push(added);
    return added;
  }

  comment(pull, path, body, association = "MEMBER") {
    const thread = {
      id: `T${++this.comments}`,
      path,
      isResolved: false,
      comments: [{ id: this.comments, body, association, author: "someone" }],
    };
    pull.threads.push(thread);
    return thread;
  }

  answer(method, address, authorization, body) {
    const url = new URL(address, this.url);
    const answer =
      authorization === `Bearer ${TOKEN}` ? this.route(method, url, body) : refusal(401, "Bad credentials");
    this.exchanges.push({ method, url, request: body, ...structuredClone(answer) });
    return answer;
  }

  private route(method, url, body) {
    if (url.pathname === "/graphql") return { status: 200, body: { data: this.graphql(body) } };
    const [, kind = "", key, rest = ""] =
      /^(?:\/(\w[\w-]*)(?:\/([^/]+)(.*))?)?$/.exec(url.pathname.slice(ROUTE.length)) ?? [];
    const pull = this.pulls[Number(key) - 1];
    const ok = (answer, status = 200) => ({ status, body: answer });
    switch (url.pathname.startsWith(ROUTE) && `${method} ${kind}${key ? "/N" : ""}${rest.replace(/\d+/, "N")}`) {
      case "GET ":
        return ok({
          id: REPOSITORY_ID,
          name: "widget",
          owner: { login: "acme" },
          clone_url: `${this.url}/acme/widget.git`,
          default_branch: "main",
        });
      case "GET branches/N":
        return ok({ name: key, protected: this.isProtected });
      case "GET pulls": {
        const from = this.pulls.filter(({ head }) => `acme:${head}` === url.searchParams.get("head"));
        const state = url.searchParams.get("state") ?? "open";
        return this.page(
          url,
          from.filter((each) => state === "all" || each.state === state).map((each) => this.view(each)),
        );
      }
      case "POST pulls":
        return this.create(body);
      case "GET pulls/N":
        return ok(this.view(pull));
      case "PATCH pulls/N":
        return ok(this.view(Object.assign(pull, { state: body.state, closedBy: VIEWER })));
      case "GET pulls/N/files":
        return this.page(
          url,
          this.filesOf(pull)
            .slice(0, MAX_FILES_LISTED)
            .map(({ path, from }) => ({ filename: path, ...(from && { previous_filename: from }) })),
        );
      case "POST issues/N/labels": {
        if (this.labelling === "forbid") return refusal(404, "Not Found");
        const labels = [...new Set([...pull.labels, ...body.labels])];
        if (this.labelling === "keep") pull.labels = labels;
        return ok(labels.map((name) => ({ name })));
      }
      case "POST pulls/N/requested_reviewers":
        pull.reviewers = [
          ...new Set([...pull.reviewers, ...body.reviewers, ...body.team_reviewers.map((team) => `acme/${team}`)]),
        ];
        return ok(this.view(pull), 201);
      case "POST pulls/N/comments/N/replies": {
        const thread = pull.threads.find(({ comments }) => comments[0].id === Number(/\d+/.exec(rest)[0]));
        if (!thread) return refusal(404, "Not Found");
        thread.comments.push({
          id: ++this.comments,
          body: body.body,
          association: "MEMBER",
          author: VIEWER,
          head: this.git.head(pull.head),
        });
        return ok({ id: this.comments, body: body.body }, 201);
      }
      case "GET commits/N/check-runs": {
        const runs = (this.checkRuns.get(key) ?? []).map(({ name, conclusion, summary = null }) => ({
          name,
          conclusion,
          status: conclusion ? "completed" : "queued",
          output: { title: null, summary, text: null },
        }));
        return this.page(url, runs, (items) => ({ total_count: runs.length, check_runs: items }));
      }
      case "GET commits/N/status": {
        const statuses = this.statuses.get(key) ?? [];
        return this.page(url, statuses, (items) => ({ total_count: statuses.length, statuses: items }));
      }
      default:
        return refusal(404, "Not Found");
    }
  }

  private create({ title, body, head, draft }) {
    if (!this.git.head(head)) return refusal(422, "Validation Failed", "head is invalid");
    if (this.drafts === "forbid")
      return refusal(422, "Validation Failed", "Draft pull requests are not supported in this repository.");
    if (this.pulls.some((pull) => pull.head === head && pull.state === "open"))
      return refusal(422, "Validation Failed", `A pull request already exists for acme:${head}.`);
    return {
      status: 201,
      body: this.view(this.addPull({ title, body, head, draft: draft && this.drafts === "keep", author: VIEWER })),
    };
  }

  private filesOf(pull) {
    return pull.files ?? this.git.files(pull.head);
  }

  private view(pull) {
    const { number, state, draft, body, labels, author, head, merged } = pull;
    return {
      number,
      state,
      draft,
      body,
      html_url: `${this.url}/acme/widget/pull/${number}`,
      merged_at: merged ? "2030-01-01T00:00:00Z" : null,
      labels: labels.map((name) => ({ name })),
      user: { login: author },
      head: { ref: head, sha: this.git.head(head) ?? "0".repeat(40), repo: { id: REPOSITORY_ID } },
    };
  }

  private page(url, items, wrap = (some) => some) {
    const page = Number(url.searchParams.get("page") ?? 1);
    const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 2 * this.pageSize);
    const next = new URL(url);
    next.searchParams.set("page", String(page + 1));
    const headers = page * size < items.length ? { link: `<${next}>; rel="next"` } : {};
    return { status: 200, headers, body: wrap(items.slice((page - 1) * size, page * size)) };
  }

  private connection(items, keyOf, after, view) {
    const rest = items.filter((item) => keyOf(item) > Number(after ?? 0));
    const shown = rest.slice(0, this.pageSize);
    const endCursor = shown.length > 0 ? String(keyOf(shown.at(-1))) : null;
    return {
      totalCount: items.length,
      pageInfo: { hasNextPage: rest.length > shown.length, endCursor },
      nodes: shown.map(view),
    };
  }

  private graphql({ query, variables: { after, withPaths, number, id } }) {
    const operation = /^\w+ (\w+)/.exec(query)[1];
    if (operation === "Viewer") return { viewer: { login: VIEWER } };
    if (operation === "Resolve") {
      this.pulls.flatMap(({ threads }) => threads).find((thread) => thread.id === id).isResolved = true;
      return { resolveReviewThread: { thread: { isResolved: true } } };
    }
    if (operation === "Threads") {
      const view = ({ id, path, isResolved, comments }) => ({
        id,
        path,
        isResolved,
        comments: {
          nodes: comments.map(({ id, body, association, author }) => ({
            fullDatabaseId: String(id),
            body,
            authorAssociation: association,
            viewerDidAuthor: author === VIEWER,
          })),
        },
      });
      const reviewThreads = this.connection(
        this.pulls[number - 1].threads,
        ({ comments }) => comments[0].id,
        after,
        view,
      );
      return { repository: { pullRequest: { reviewThreads } } };
    }
    const view = (pull) => {
      const files = this.filesOf(pull);
      const nodes = files.slice(0, 100).map(({ path, from }) => ({ path, changeType: from ? "RENAMED" : "MODIFIED" }));
      return {
        number: pull.number,
        body: pull.body,
        changedFiles: files.length,
        labels: { nodes: pull.labels.map((name) => ({ name })) },
        ...(withPaths && { files: { nodes } }),
      };
    };
    const open = this.pulls.filter(({ state }) => state === "open");
    return { repository: { pullRequests: this.connection(open, (pull) => pull.number, after, view) } };
  }
}
