import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Inquiry } from "../../src/judge/inquiry.ts";
import { reviewProbes } from "../../src/probes/review.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { freshHome, modelSaying, run } from "../judge/support.ts";
import { commitAll } from "../support/git.ts";
import { writeFiles } from "../support/real-run.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";

const JSON_FORMAT = ["--format", "json"];
const probe = (fields) => JSON.stringify({ version: 1, ...fields });

test("a step is judged, minted, and then decided in a second repository with no request", async (context) => {
  freshHome(context);
  const { flags, seen } = await modelSaying({ kind: "lint" });
  const first = scratch(context, { [CI]: workflow("pip install acme; acme lint src/", "pytest") });
  const second = scratch(context, {
    [CI]: workflow("npm ci", "npm run style"),
    "package.json": '{"scripts": {"style": "acme lint lib/"}}',
  });

  await run(first, ["audit", ...flags]);
  const [{ id, path }] = (await run(first, ["probes", "mint", "--edge", "ci.yml:6", ...JSON_FORMAT])).json.minted;
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({
    version: 1,
    commands: ["acme lint"],
    kind: "lint",
    origin: { judge: "mock", edge: `${CI}:6` },
    examples: [{ run: "acme lint src/", class: "anchored" }],
  });
  const { edges } = (await run(second, ["audit", ...flags, ...JSON_FORMAT])).json;
  expect(edges[1]).toMatchObject({ class: "anchored", decidedBy: "probe", probes: [{ id, source: "user" }] });
  expect(seen).toHaveLength(1);

  expect(await run(second, ["probes", "test"])).toMatchObject({ status: 0, stdout: "1 of 1 probe passed.\n" });
  expect((await run(second, ["probes", "list"])).stdout).toContain(path);
  expect((await run(second, ["judge", "history", ...JSON_FORMAT])).json.runs).toMatchObject([
    { withoutModel: 0.5, requests: 1, inputTokens: 100 },
    { withoutModel: 1, requests: 0, inputTokens: 0 },
  ]);
});

test("probes audit names a wrong probe, from questions that hide the verdict, and changes nothing", async (context) => {
  const wrong = "config/groundwire/probes/wrong.json";
  const text = probe({ commands: ["acme verify"], role: "provision" });
  const home = freshHome(context, {
    [wrong]: text,
    "config/groundwire/probes/right.json": probe({ commands: ["acme {lint,vague}"], kind: "lint" }),
  });
  const { flags, seen } = await modelSaying((prompt) => (prompt.includes("vague") ? { class: "unknown" } : {}));
  const root = scratch(context, { [CI]: workflow("acme lint", "acme verify", "acme vague", "pytest") });
  const { status, json } = await run(root, ["probes", "audit", ...flags, ...JSON_FORMAT]);
  expect(status).toBe(1);
  expect(json).toMatchObject({ population: 3, sampled: 3, judged: 2, agreed: 1 });
  expect(json.disagreeing).toEqual([{ probe: "wrong", judged: 1, disagreed: 1 }]);
  expect(seen.map(({ prompt }) => prompt).join()).not.toMatch(/wrong|right|provision|anchored|not_a_check|pytest/);
  expect(readFileSync(`${home}/${wrong}`, "utf8")).toBe(text);
});

test("the seed fixes the sample", async (context) => {
  freshHome(context);
  const { url } = await modelSaying();
  const tree = new MemoryTree({ [CI]: workflow(...Array.from({ length: 30 }, (_, index) => `mypy part${index}`)) });
  const drawn = async (seed) => {
    const inquiries = new Map([[".", new Inquiry(tree, {})]]);
    const { edges } = await reviewProbes(
      inquiries,
      { url, model: "mock" },
      { seed, sample: 4, traced: true },
      () => {},
    );
    return edges.map(({ edge }) => edge);
  };
  const first = await drawn("1");
  expect(first).toHaveLength(4);
  expect(await drawn("1")).toEqual(first);
  expect(await drawn("2")).not.toEqual(first);
});

test("a repository's probes count only when trusted, in audit, fix and diff alike", async (context) => {
  freshHome(context);
  const path = ".groundwire/probes/acme.YML";
  const root = scratch(context, {
    [CI]: workflow("acme lint"),
    [path]: "version: 1\ncommands: [acme lint]\nkind: lint\n",
  });
  const base = commitAll(root);
  expect((await run(root, ["audit", ...JSON_FORMAT])).json.edges[0].class).toBe("unknown");
  expect((await run(root, ["audit", "--trust-probes"])).stdout).toContain("by probe acme (declared by the repository)");

  writeFiles(root, { [CI]: workflow("acme lint | tee log") });
  expect((await run(root, ["fix", "--trust-probes"])).stdout).toMatch(/^\+.*(pipefail|shell: bash)/m);
  writeFiles(root, { [path]: "not a probe" });
  commitAll(root);
  const { commits } = (await run(root, ["diff", "--history", `${base}..HEAD`, "--trust-probes", ...JSON_FORMAT])).json;
  expect(commits[0].changes.map(({ rule }) => rule)).toEqual(["check-disarmed", "probe-edited"]);
});
