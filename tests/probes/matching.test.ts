import { expect, test } from "vitest";
import { auditTree } from "../../src/audit/index.ts";
import { diffTrees } from "../../src/diff/index.ts";
import { testProbes } from "../../src/probes/examples.ts";
import { repositoryProbes } from "../../src/probes/load.ts";
import { teacherOf } from "../../src/probes/teacher.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { CI, workflow } from "../support/scratch.ts";

const declaring = (probes) =>
  Object.fromEntries(
    Object.entries(probes).map(([id, probe]) => [
      `.groundwire/probes/${id}.json`,
      JSON.stringify({ version: 1, ...probe }),
    ]),
  );

const PROBES = declaring({
  lint: {
    commands: ["acme lint"],
    kind: "lint",
    abstains: ["--profile"],
    switches: [{ when: ["--warn-only"], effect: "verdict-off" }],
  },
  fetch: { commands: ["acme fetch", "pytest", "wrapper.sh", "timeout"], role: "provision" },
  format: { commands: ["acme format"], kind: "format", switches: [{ unless: ["--check"], effect: "rewrites" }] },
  exact: { commands: ["widget"], kind: "test", exactly: ["--mode", "strict", "--config=PATH"] },
  exec: { commands: ["acme exec"], wraps: {} },
  built: { commands: ["./out/inspect all"], kind: "lint" },
  legacy: { commands: ["legacy.pl"], kind: "test" },
  scan: { uses: ["Acme/Scan"], kind: "security", switches: [{ when: ["with:soft"], effect: "verdict-off" }] },
});

const teacher = teacherOf({ probes: false, trustProbes: true });

function audited(text) {
  const scripts = { "wrapper.sh": "#!/bin/sh\nmystery || true\n", "legacy.pl": "#!/usr/bin/perl\ndie unless run();\n" };
  const tree = new MemoryTree({ [CI]: text, ...PROBES, ...scripts });
  return auditTree(tree, { reviser: teacher(tree) });
}

const decided = (text) =>
  audited(text)
    .edges.map((edge) => `${edge.class} by ${edge.decidedBy}`)
    .join();

test.each([
  ["acme lint", "anchored by probe"],
  ["acme --quiet lint src", "anchored by probe"],
  ["timeout 60 npx acme lint", "anchored by probe"],
  ["acme fetch", "not_a_check by probe"],
  ["./legacy.pl", "anchored by probe"],
  ["cd out && ./inspect all", "anchored by probe"],
  ["acme exec mypy .", "anchored by probe"],
  ["acme exec echo hello", "not_a_check by probe"],
  ["widget --mode strict --config=a/b.toml tests/ one.py", "anchored by probe"],
  ["acme lint || true", "not_a_check by probe"],
  ["acme lint --warn-only", "not_a_check by probe"],
  ["echo acme lint", "not_a_check by trace"],
  ["acme lint; mypy .", "anchored by trace"],
])("%s is %s", (command, result) => expect(decided(workflow(command))).toBe(result));

test.each([
  ["acme fetch x; x --check", "unknown by trace"],
  ["acme fetch x && mypy .", "anchored by trace"],
  ['acme fetch "$(mystery)"', "unknown by trace"],
  ["acme exec mystery", "unknown by trace"],
  ["timeout 60 mystery", "unknown by trace"],
  ["./wrapper.sh", "unknown by trace"],
  ["pytest", "anchored by trace"],
])("no probe swallows a neighbour or overrules the catalogue: %s", (command, result) =>
  expect(decided(workflow(command))).toBe(result),
);

test.each([
  "acme deploy",
  "inspect all",
  "acme lint --help",
  "acme lint --profile lax",
  "acme format ${{ vars.FLAGS }}",
  "widget --mode lax --config=a/b.toml",
  "widget --mode strict --config=a/b.toml --dry-run",
])("the probes abstain on %s", (command) => {
  expect(audited(workflow(command)).edges).toEqual(auditTree(new MemoryTree({ [CI]: workflow(command) })).edges);
});

test("an action is matched by its reference, and a lost failure is a finding", () => {
  const using = (more) => workflow("x").replace("run: x", `uses: acme/scan@v3${more}`);
  expect(audited(using("")).edges).toMatchObject([
    { class: "anchored", confidence: 0.8, probes: [{ id: "scan", revision: 1, source: "repository" }] },
  ]);
  expect(audited(using("\n        with: { soft: true }")).findings).toMatchObject([{ rule: "verdict-switched-off" }]);
});

test.each([
  [{ version: 2, novel: true }, "p.json:1: format version 2 is not known"],
  [{ commands: ["a"], knd: "lint" }, "knd: no such field"],
  [{ commands: ["a"], kind: "unknown" }, "kind: "],
  [{ commands: ["a"], kind: "lint", switches: [{ effect: "undecided" }] }, "switches.0.effect: "],
  [{ commands: ["a"] }, "needs a kind, a role"],
  [{ commands: ["a"], kind: "lint", role: "report" }, "not both"],
  [{ commands: ["a{b,c}{b,c}{b,c}{b,c}"], kind: "lint" }, "pairs of braces"],
  [{ uses: ["acme/*"], kind: "lint" }, "only for actions that are no checks"],
  [{ uses: ["acme/scan@v1"], kind: "lint" }, "names a version"],
])("the probe %j is refused", (p, message) => {
  expect(() => repositoryProbes(new MemoryTree(declaring({ p })))).toThrow(message);
});

test("a probe passes only by examples that it decides as they say", () => {
  const probe = (command, ...examples) => ({ commands: [command], kind: "lint", examples });
  const tree = new MemoryTree(
    declaring({
      action: { uses: ["a/b"], role: "report", examples: [{ uses: "a/b", class: "not_a_check" }] },
      bare: probe("bare"),
      good: probe("good go", { run: "good go", class: "anchored" }, { run: "good stop", class: "unknown" }),
      shadowed: probe("mypy", { run: "mypy .", class: "anchored" }),
      wrong: probe("wrong", { run: "wrong", class: "not_a_check" }),
    }),
  );
  const passing = testProbes(repositoryProbes(tree)).filter(({ passed }) => passed);
  expect(passing.map(({ probe: id }) => id)).toEqual(["action", "good"]);
});

function changes(before, after) {
  const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  return diffTrees(new MemoryTree(before), new MemoryTree(after), changed, teacher).changes.map(({ rule }) => rule);
}

test("diff reads the base's probes on both sides, and reports an edit of them", () => {
  const lint = declaring({ lint: { commands: ["acme lint"], kind: "lint" } });
  const base = { [CI]: workflow("acme lint"), ...lint };
  const disarmed = { [CI]: workflow("acme lint || true") };
  expect(changes(base, { ...base, ...disarmed })).toEqual(["check-disarmed"]);
  expect(changes(base, disarmed)).toEqual(["check-disarmed", "probe-edited"]);
  const forged = declaring({ fake: { commands: ["fake"], kind: "test", tool: "pytest" } });
  expect(changes({ [CI]: workflow("pytest") }, { [CI]: workflow("fake"), ...forged })).toEqual([
    "check-untraced",
    "probe-edited",
  ]);
});
