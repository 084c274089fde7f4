import { expect, test } from "vitest";
import { scanResult } from "../../src/improve/agents/answers.ts";
import { readCandidates } from "../../src/improve/finding.ts";
import { readPolicy } from "../../src/improve/policy.ts";
import { markerOf } from "../../src/improve/selection.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { Repo } from "../../src/repo/repo.ts";
import { finding, World } from "./support/world.ts";

const reasonsOf = ({ rejected }) => Object.fromEntries(rejected.map(({ finding: id, reason }) => [id, reason]));
const policyOf = (text) => readPolicy(new Repo(new MemoryTree({ "groundwire.toml": text })));

test("the five gravest are taken, whatever their order, and a later run adds none", async () => {
  const world = new World();
  const levels = { a: "low", b: "medium", c: "high", d: "low", e: "High", f: "medium", g: "critical" };
  world.findings = Object.entries(levels).map(([id, severity]) =>
    finding(id, { severity, confidence: id === "c" ? "medium" : "high" }),
  );
  const first = await world.run({ publish: false });
  expect(first.findings.map(({ id }) => id)).toEqual(["g", "e", "c", "b", "f"]);
  expect(reasonsOf(first)).toEqual({ a: "a scan takes at most 5", d: "a scan takes at most 5" });
  const second = await world.run({ publish: false });
  expect(reasonsOf(second)).toMatchObject({ g: "it is already assigned to task g-1", a: "no slot is free, of 5" });
  expect(world.briefs).toHaveLength(5);
});

test.each([
  [{ confidence: "low" }, /confidence is low/],
  [{ paths: [] }, /names no paths/],
  ...["../x", "/etc/x", "a/../../x", ".", ".git/hooks/x", "C:\\x"].map((path) => [
    { paths: [path] },
    /inside the repository/,
  ]),
  [{ reproduce: " " }, /neither a reproducer nor evidence/],
  [{ severity: "dire" }, /severity is not valid/],
  [{ title: undefined }, /title is missing/],
  [{ source: "agent", impact: "bad" }, /does not record its versions, consumers/],
  ...["groundwire.toml", ".github/CODEOWNERS", "budget/limit.json"].map((path) => [{ paths: [path] }, /is protected/]),
  [{ paths: ["models/a.rb"] }, /is generated/],
  ...["src", "./src/", "src/**", "src/*.js", "src\\first.js", "SRC/First.js"].map((path) => [
    { paths: [path] },
    /overlap those of first/,
  ]),
  [{ id: "first" }, /same id/],
  [{ chore: true, severity: "critical" }, /only when there is nothing else/],
])("%j is rejected", async (change, reason) => {
  const world = new World({ policy: 'protected = ["budget"]\n[[improve.generated]]\npaths = ["models"]' });
  const { findings, rejected } = await world.run({
    findings: [finding("first"), finding("second", change)],
    publish: false,
  });
  expect([findings.map(({ id }) => id), rejected.map((each) => each.reason)]).toEqual([
    ["first"],
    [expect.stringMatching(reason)],
  ]);
});

test("paths that only start alike are independent, and no finding is a good result", async () => {
  const world = new World();
  expect(await world.run()).toMatchObject({ findings: [], rejected: [], stopped: undefined });
  await world.run({ findings: [finding("a", { paths: ["src/a"] }), finding("b", { paths: ["src/ab", "src/a.js"] })] });
  expect(world.states).toEqual({ a: "published", b: "published" });
});

test("open pull requests hold their paths, on every page and both sides of a rename", async () => {
  const world = new World();
  const { github } = world;
  github.pageSize = 2;
  const many = (count) => Array.from({ length: count }, (_, index) => ({ path: `many/${index}` }));
  github.addPull({ files: [{ path: "src/a.js" }] });
  github.addPull({ files: [{ path: "lib/b.js", from: "src/b.js" }] });
  github.addPull({ files: [...many(101), { path: "src/c.js" }] });
  github.addPull({ files: [{ path: "x" }], body: markerOf({ id: "d" }) });
  github.addPull({ files: [{ path: "src/e.js" }], state: "closed" });
  expect(reasonsOf(await world.run({ findings: "abcde".split("").map((id) => finding(id)) }))).toEqual({
    a: "src/a.js overlaps open pull request #1",
    b: "src/b.js overlaps open pull request #2",
    c: "src/c.js overlaps open pull request #3",
    d: "#4 already proposes it",
  });
  github.pageSize = 50;
  github.addPull({ files: many(3001) });
  expect(reasonsOf(await world.run({ findings: [finding("f")] })).f).toMatch(/more files than GitHub lists/);
});

test("paths and room are looked at again just before dispatch", async () => {
  const world = new World({ policy: "max-pull-requests = 2" });
  world.onRequest = (perform) => {
    const answer = perform();
    if (world.github.pulls.length === 0)
      world.github.addPull({ files: [{ path: "src/a.js" }], labels: ["Groundwire"] });
    else if (world.github.pulls.length === 1) world.github.addPull({ files: [], labels: ["groundwire"] });
    return answer;
  };
  expect(reasonsOf(await world.run({ findings: [finding("a")] }))).toEqual({
    a: "src/a.js overlaps open pull request #1",
  });
  expect(reasonsOf(await world.run({ findings: [finding("b")] }))).toEqual({ b: "no slot is free, of 2" });
  expect(world.briefs).toEqual([]);
});

test.each([
  [{ security: true }, true],
  [{ security: "unsure" }, true],
  [{ title: "Stop SQL injection in search" }, true],
  [{ impact: "The log leaks the user's API key" }, true],
  [{ title: "Fix dependency injection", paths: ["exploit.js"] }, false],
  [{ security: null }, false],
])("%j is private: %s", (change, isPrivate) => {
  expect(readCandidates([finding("a", change)]).findings[0].security).toBe(isPrivate);
});

test("a malformed private finding is rejected without its words", () => {
  const { malformed } = readCandidates([finding("zz", { security: true, severity: "zz" })]);
  expect(malformed).toEqual([{ finding: "entry 1", reason: "severity is not valid" }]);
});

test("a scan must account for every area, and a finding of its that does not deny being private is", () => {
  const policy = policyOf('[improve]\nareas = ["Paging"]\nboundaries = ["TLS"]');
  const answer = {
    map: "m",
    inspected: [{ area: "paging", note: "read" }],
    findings: [finding("a", { source: "file" })],
  };
  expect(scanResult(answer, policy)).toBe("it has no note on: TLS");
  answer.inspected.push({ area: "TLS", note: "read" });
  expect(scanResult(answer, policy).findings).toMatchObject([{ source: "agent", security: true }]);
});

test.each([
  ["[improve]\n\nlable = 'x'", /groundwire.toml:3: lable: no such field/],
  ["[improve]\nmax-findings = 'five'", /groundwire.toml:2: max-findings/],
  ["[improve]\nreviewers = ['team']", /write @user/],
  ["[[improve.generated]]\npaths = ['../x']", /groundwire.toml:2: .*inside the repository/],
  ["version = 2", /format version 2/],
])("the policy %j is refused", (text, message) => {
  expect(() => policyOf(text)).toThrow(message);
});
