import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { fates, traceStep } from "../../support/trace.ts";
import { monorepo, OFFLINE, scripts } from "./node-projects.ts";
import { describeRunner } from "./runner-cases.ts";

const json = (value) => JSON.stringify(value, undefined, 2);
const withConfig = (name, config, a, b, root = {}) => ({
  ...monorepo(a, b, root, { packageManager: "npm@10.0.0" }),
  "package-lock.json": json({ name: "root", lockfileVersion: 3, packages: {} }),
  [name]: json(config),
});
const turbo = (tasks, ...packages) => withConfig("turbo.json", { tasks }, ...packages);

// prettier-ignore
describeRunner("turbo", ["turbo"], [
  ["each package that has the script", "turbo run test --continue", turbo({ test: {} }, { test: "pytest" }, {}), "gates"],
  ["a dependency's task", "turbo test -F @x/b", turbo({ test: { dependsOn: ["^build"] }, build: {} }, { build: "pytest" }, {}), "gates"],
  ["--only", "turbo go --only", turbo({ go: { dependsOn: ["build"] }, build: {} }, { go: "true", build: "pytest" }, {}), "absent"],
  ["a filter", "turbo go --filter=!@x/a", turbo({ go: {} }, { go: "pytest" }, { go: "true" }), "absent"],
  ["a root task", "turbo go", turbo({ "//#go": {} }, {}, {}, { go: "pytest" }), "gates"],
  ["no package has the script", "turbo test", turbo({ test: {} }, { tests: "pytest" }, {}), "never_runs task-not-run"],
], OFFLINE);

const lerna = (...packages) => withConfig("lerna.json", { version: "1.0.0", useNx: false }, ...packages);

// prettier-ignore
describeRunner("lerna", ["lerna"], [
  ["--no-bail", "lerna run test --no-bail", lerna({ test: "pytest" }, {}), "gates"],
  ["--scope", "lerna run test --scope @x/b", lerna({ test: "pytest" }, {}), "never_runs task-not-run"],
  ["exec", "lerna exec -- pytest", lerna({}, {}), "gates"],
], OFFLINE);

// prettier-ignore
describeRunner("script combinators", ["run-s", "concurrently", "wireit"], [
  ["run-s with a pattern", "run-s -c 'a:*'", scripts({ "a:1": "pytest", "a:2": "true" }), "gates"],
  ["a pattern stays in its part", "run-p 'a:*'", scripts({ "a:1": "true", "a:1:2": "pytest" }), "absent"],
  ["npm-run-all with a placeholder", "npm-run-all -p 'a -- {1}' -- pytest", scripts({ a: "env" }), "gates"],
  ["concurrently", "concurrently 'npm:a:*' true", scripts({ "a:1": "pytest" }), "gates"],
  ["--success first beside a server", "concurrently -k -s first 'sleep 20' pytest", scripts({}), "gates"],
  ["--success for another command", "concurrently -n a,b -s command-a true pytest", scripts({}), "lost ignored"],
  ["wireit", "npm test", scripts({ test: "wireit" }, { wireit: { test: { dependencies: ["a"] }, a: { command: "pytest" } } }), "gates"],
], OFFLINE);

const deno = (tasks) => ({ "deno.json": json({ tasks }) });

// prettier-ignore
describeRunner("deno task", ["deno"], [
  ["a sequence", "deno task a", deno({ a: "pytest; echo done" }), "lost sequence"],
  ["a dependency", "deno task a", deno({ a: { dependencies: ["b"] }, b: "pytest" }), "gates"],
  ["a package script", "deno task a", scripts({ a: "pytest" }), "gates"],
], OFFLINE);

const nx = (targets, config = {}) => ({
  ...scripts({}),
  "nx.json": json(config),
  "apps/web/project.json": json({ name: "web", targets }),
  "apps/web/jest.config.ts": "",
});

/** Nx only starts in a workspace from which its own package can be resolved. */
const nxProgram = spawnSync("sh", ["-c", 'realpath "$(command -v nx)"'], { encoding: "utf8" }).stdout;
const NODE_PATH = nxProgram.replace(/\/nx\/.*/s, "");

// prettier-ignore
describeRunner("Nx", ["nx"], [
  ["run-many", "nx run-many -t a b", nx({ a: { command: "true" }, b: { executor: "nx:run-commands", options: { commands: ["pytest"] } } }), "gates"],
  ["one target", "nx run web:a", nx({ a: { command: "pytest; true" } }), "lost sequence"],
  ["target defaults", "nx a web", nx({ a: { command: "true" }, b: { command: "pytest" } }, { targetDefaults: { a: { dependsOn: ["b"] } } }), "gates"],
  ["no project has the target", "nx run-many --target=test", nx({ tests: { command: "pytest" } }), "never_runs task-not-run"],
], { ...OFFLINE, NODE_PATH });

describe("what needs more than the runner", () => {
  // prettier-ignore
  test.for([
    ["nx affected -t lint", nx({ lint: { executor: "@nx/eslint:lint" } }), ["eslint gates"]],
    ["nx affected -t lint", nx({ lint: { executor: "./tools:own" } }), ["nx untraced unknown-task"]],
    ["nx affected -t test", nx({}, { plugins: ["@nx/jest/plugin"] }), ["jest gates"]],
    ["concurrently -s first pytest mypy", {}, ["pytest untraced depends-on-unknown", "mypy untraced depends-on-unknown"]],
    ["start-server-and-test serve 3000 e2e", scripts({ serve: "mystery", e2e: "pytest" }), ["pytest gates"]],
  ])("%s", ([command, files, expected]) => {
    expect(fates(traceStep(command, files))).toEqual(expected);
  });
});
