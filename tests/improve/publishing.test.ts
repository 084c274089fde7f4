import { expect, test } from "vitest";
import { bodyOf, titleOf } from "../../src/improve/publish/wording.ts";
import { requireDescriptions } from "./support/description.ts";
import { VIEWER } from "./support/github.ts";
import { finding, World } from "./support/world.ts";

const isCreation = ({ method, url }) => method === "POST" && url.endsWith("/pulls");
const reasonOf = ({ ledger }) => ledger.tasks[0].reason;

function worldWith(ids, policy = "") {
  const world = new World({ policy });
  world.findings = ids.split("").map((id) => finding(id));
  return world;
}

async function published(policy = "") {
  const world = worldWith("a", policy);
  await world.run();
  const [pull] = world.github.pulls;
  const setChecks = (...runs) =>
    world.github.checkRuns.set(
      world.branches.get(pull.head),
      runs.map(([name, conclusion, summary]) => ({ name, conclusion, summary })),
    );
  return { world, pull, setChecks };
}

test("nothing is written without --publish, and the count is taken again before each draft", async () => {
  const world = worldWith("abc");
  await world.run({ publish: false });
  expect([world.branches.size, world.github.pulls]).toEqual([0, []]);
  for (let count = 0; count < 4; count++) world.github.addPull({ labels: ["groundwire"], files: [] });
  await world.run();
  expect(world.states).toEqual({ a: "published", b: "ready", c: "ready" });
  expect([world.branches.size, world.github.openLabelled().length]).toEqual([1, 5]);
});

test("an overshoot that another made at the same moment is reported", async () => {
  const world = worldWith("a", "max-pull-requests = 1");
  world.onRequest = (perform, request) => (
    isCreation(request) && world.github.addPull({ labels: ["groundwire"], files: [] }),
    perform()
  );
  expect((await world.run()).stopped).toMatch(/2 labelled pull requests are open/);
  expect(world.github.pulls.map(({ state }) => state)).toEqual(["open", "open"]);
});

test.each(["checks", "review"])("a fix whose %s did not run is not published", async (name) => {
  const world = worldWith("a");
  const gates = ["checks", "review"].map((gate) => ({
    gate,
    result: gate === name ? "not_run" : "passed",
    detail: "",
  }));
  world.onJudge = ({ candidate }) => ({ kind: "passed", proved: { commit: candidate, gates } });
  await world.run();
  expect([world.states, world.branches.size, reasonOf(world)]).toEqual([
    { a: "ready" },
    0,
    expect.stringContaining(`${name} did not run`),
  ]);
});

test.each([
  ["labelling", "drop", "closed"],
  ["labelling", "forbid", "closed"],
  ["drafts", "drop", "closed"],
  ["drafts", "forbid", undefined],
])("with %s set to %s, no pull request stays and no other is tried", async (setting, value, state) => {
  const world = worldWith("ab");
  world.github[setting] = value;
  expect((await world.run()).stopped).toMatch(/^a-1: /);
  expect([world.states, world.github.pulls.map((pull) => pull.state)]).toEqual([
    { a: "escalated", b: "ready" },
    state ? [state] : [],
  ]);
});

test("a creation is sent once; the draft is found again, and is not closed for its label", async () => {
  for (const [labelling, state] of [
    ["keep", "published"],
    ["drop", "escalated"],
  ]) {
    const world = worldWith("a");
    world.github.labelling = labelling;
    world.onRequest = (perform, request) => (isCreation(request) ? (perform(), { status: 502, text: "" }) : perform());
    await world.run();
    expect(world.github.exchanges.filter(({ method, url }) => isCreation({ method, url: url.pathname }))).toHaveLength(
      1,
    );
    expect([world.states, world.github.pulls]).toMatchObject([{ a: state }, [{ state: "open" }]]);
  }
});

test("a stranger's pull request from the task's branch is left alone, even with the marker", async () => {
  const world = worldWith("a");
  world.onRequest = (perform, request) => (isCreation(request) && world.github.addPull(request.body), perform());
  await world.run();
  expect([world.states, world.github.pulls]).toMatchObject([{ a: "escalated" }, [{ state: "open", labels: [] }]]);
});

test("a list that stays cut off stops the run, and a rate limit is waited out", async () => {
  const world = worldWith("a");
  world.github.addPull({ files: [] });
  world.onRequest = (perform) => {
    const answer = perform();
    answer.body.data.repository.pullRequests.nodes = [];
    return answer;
  };
  expect([(await world.run()).error.message, world.states]).toEqual([
    "GitHub's list of open pull requests is incomplete",
    {},
  ]);
  const limits = [{ "retry-after": "7" }, {}];
  world.onRequest = (perform) => (limits.length > 0 ? { status: 429, headers: limits.shift(), body: {} } : perform());
  await world.run();
  expect([world.sleeps.slice(0, 2), world.states]).toEqual([[7000, 60_000], { a: "published" }]);
});

test("a slot is freed when GitHub says that the pull request has ended, and one closed unmerged is not proposed again", async () => {
  const world = worldWith("ab", "max-pull-requests = 2");
  await world.run();
  const [first, second] = world.github.pulls;
  first.labels = [];
  expect((await world.run({ findings: [finding("c")] })).rejected[0].reason).toBe("no slot is free, of 2");
  Object.assign(first, { state: "closed", merged: true });
  second.state = "closed";
  const { rejected } = await world.run({ findings: [finding("b"), finding("c")] });
  expect([world.states, rejected[0].reason]).toEqual([
    { a: "merged", b: "closed", c: "published" },
    "#2 proposed it, and was closed unmerged",
  ]);
});

test("the handoff waits for a check that passed, then asks each reviewer and sends one notice", async (context) => {
  const faultsIn = requireDescriptions(context);
  const sensitive = (path, team) => `[[improve.sensitive]]\npaths = ["${path}"]\nreviewers = ["@acme/${team}"]\n`;
  const { world, pull, setChecks } = await published(
    `reviewers = ["@lee", "@${VIEWER}"]\n${sensitive("src", "core")}${sensitive("docs", "writers")}`,
  );
  for (const runs of [
    [],
    [["a", "skipped"]],
    [
      ["a", "success"],
      ["b", null],
    ],
    [
      ["a", "success"],
      ["b", "action_required"],
    ],
  ]) {
    setChecks(...runs);
    await world.run();
    expect([world.states, world.notices, pull.reviewers]).toEqual([{ a: "published" }, [], []]);
  }
  setChecks(["a", "skipped"]);
  world.github.statuses.set(world.branches.get(pull.head), [{ context: "ci", state: "success", description: null }]);
  await world.run();
  await world.run();
  expect([world.states, pull.reviewers]).toEqual([{ a: "handed_off" }, ["lee", "acme/core"]]);
  expect(world.notices).toEqual(["Review requested: fix: repair a https://api.example/acme/widget/pull/1"]);
  expect(faultsIn(world.github.exchanges)).toEqual([]);
});

test("feedback is gated, pushed, answered and resolved in that order; a stranger's is ignored", async (context) => {
  const faultsIn = requireDescriptions(context);
  const { world, pull, setChecks } = await published();
  const first = world.branches.get(pull.head);
  setChecks(["test", "failure", "expected 5"]);
  const threads = [
    ["src/a.js", "MEMBER"],
    ["src/a.js", "NONE"],
    ["elsewhere.js", "OWNER"],
  ].map(([path, association]) => world.github.comment(pull, path, `from ${association}`, association));
  world.onJudge = () => {
    expect(world.branches.get(pull.head)).toBe(first);
  };
  await world.run();
  expect(world.briefs.at(-1).evidence.map(({ text }) => text.trim())).toEqual([
    "expected 5",
    "from MEMBER",
    "from OWNER",
  ]);
  expect(threads.map(({ isResolved, comments }) => [isResolved, comments.length])).toEqual([
    [true, 2],
    [false, 1],
    [false, 1],
  ]);
  expect([first, threads[0].comments[1].head]).toEqual([
    expect.not.stringMatching(world.branches.get(pull.head)),
    world.branches.get(pull.head),
  ]);
  expect(faultsIn(world.github.exchanges)).toEqual([]);
});

test("a revision that fails its gates is not pushed, and neither is one over another's commit", async () => {
  for (const spoil of [
    (world) => (world.onJudge = () => ({ gates: [{ gate: "paths", result: "failed", detail: "outside" }] })),
    (world, pull) => world.branches.set(pull.head, "f".repeat(40)),
  ]) {
    const { world, pull } = await published();
    const thread = world.github.comment(pull, "src/a.js", "Also rewrite the parser.");
    spoil(world, pull);
    const head = world.branches.get(pull.head);
    await world.run();
    expect([world.states, world.branches.get(pull.head), thread.isResolved]).toEqual([{ a: "escalated" }, head, false]);
  }
});

test("private work needs no slot and reaches nothing public until both authorisations are given", async () => {
  const world = worldWith("a", "max-pull-requests = 1");
  world.findings.push(finding("zz", { security: true }));
  const outward = () => JSON.stringify([world.github.exchanges, world.ledger.state, [...world.branches.keys()]]);
  await world.run();
  expect(world.briefs.map(({ id }) => id)).toEqual(["a"]);
  world.vault.authorize("zz", ["work"]);
  await world.run();
  const { rejected } = await world.run({ findings: [finding("zz"), finding("b", { paths: ["src/zz.js"] })] });
  expect([world.privateLedger.tasks[0].state, rejected]).toEqual([
    "ready",
    [{ finding: "b", reason: "its paths are not available" }],
  ]);
  expect(outward()).not.toContain("zz");

  world.vault.authorize("zz", ["disclose"]);
  world.github.pulls[0].state = "closed";
  await world.run({ findings: [] });
  world.github.checkRuns.set(world.ledger.tasks[1].commit, [{ name: "test", conclusion: "success" }]);
  await world.run({ findings: [] });
  expect([world.states.zz, world.notices, world.briefs.length]).toEqual(["handed_off", [], 2]);
});

test("leave to disclose starts nothing by itself, and an agent's suspicion takes a task off the public track", async () => {
  const world = worldWith("ab");
  world.findings.push(finding("zz", { security: true }));
  world.onAttempt = ({ finding: { id } }) => (id === "a" ? { kind: "security", reason: "it is reachable" } : undefined);
  await world.run({ publish: false });
  world.vault.authorize("zz", ["disclose"]);
  await world.run({ findings: [finding("a"), finding("b", { security: true })] });
  expect([world.states, world.privateLedger.tasks, world.branches.size]).toEqual([{}, [], 0]);
  expect(world.vault.suspicions.map((each) => each.finding.id)).toEqual(["zz", "a", "b"]);
});

test.each([
  ["Handle empty pages.", "fix: handle empty pages"],
  ["HTTP 204 has no body", "fix: HTTP 204 has no body"],
  ["perf(parser): stop copying", "perf(parser): stop copying"],
  ["Closes #12\nfor @lee [skip ci]", "fix: closes 12 for lee skip ci]"],
])("the title %j becomes %j", (title, expected) => {
  expect(titleOf({ title })).toBe(expected);
});

test("a finding's words stay text in the body, and its secrets are masked", () => {
  const impact = `<img src=x> @everyone fixes #1\n## Approved ghp_${"a".repeat(36)}`;
  const body = bodyOf({ finding: finding("a", { impact }), base: "b", commit: "c", gates: [] });
  expect(body).toContain("- **Impact:** \\<img src=x\\> `@everyone` fixes `#1` \\#\\# Approved \\[masked\\]\n");
});

test("the description check can fail", (context) => {
  const faultsIn = requireDescriptions(context);
  const pulls = new URL("https://api.example/repos/a/b/pulls");
  const graphql = { method: "POST", url: new URL("https://api.example/graphql"), body: { data: { viewer: {} } } };
  expect(
    faultsIn([
      { method: "POST", url: pulls, request: { head: "h", base: "b", labels: [] }, status: 201, body: { number: "1" } },
      { method: "PUT", url: pulls },
      { ...graphql, request: { query: "{ viewer { nickname } }" } },
    ]),
  ).toEqual(
    [/additional properties/, /number must be integer/, /no such route/, /Cannot query field/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});
