import { describe, expect, test } from "vitest";
import { chains, fates, traceStep } from "../../support/trace.ts";
import { describeRunner } from "./runner-cases.ts";
import { monorepo, OFFLINE, scripts } from "./node-projects.ts";

const ONE_TESTED = monorepo({ test: "pytest" }, { build: "true" });

// prettier-ignore
describeRunner("npm", ["npm"], [
  ["an and-list", "npm test", scripts({ test: "pytest && echo done" }), "gates"],
  ["a sequence", "npm t", scripts({ test: "pytest; echo done" }), "lost sequence"],
  ["a pipe", "npm run -s a", scripts({ a: "npm run b", b: "pytest | cat" }), "lost pipe"],
  ["the background", "npm test", scripts({ test: "pytest & sleep 0.2" }), "lost background"],
  ["arguments after --", "npm run a -- pytest", scripts({ a: "true && env" }), "gates"],
  ["a hook before", "npm run a", scripts({ prea: "pytest", a: "true" }), "gates"],
  ["a hook after", "npm test", scripts({ test: "true", posttest: "pytest" }), "gates"],
  ["--ignore-scripts", "npm run a --ignore-scripts", scripts({ prea: "pytest", a: "true" }), "absent"],
  ["ignore-scripts in .npmrc", "npm run a", { ...scripts({ prea: "pytest", a: "true" }), ".npmrc": "ignore-scripts=true" }, "absent"],
  ["--if-present, present", "npm test --if-present", scripts({ test: "pytest" }), "gates"],
  ["--if-present, missing", "npm run lint --if-present", scripts({}), "never_runs task-not-run"],
  ["--if-present, no check by name", "npm run build --if-present", scripts({}), "absent"],
  ["a script that only prints", "npm test", scripts({ test: 'echo "no tests; yet" && exit 0' }), "never_runs no-input"],
  ["--prefix", "npm --prefix packages/a test", ONE_TESTED, "gates"],
  ["all workspaces", "npm test -ws --if-present", ONE_TESTED, "gates"],
  ["a workspace by name", "npm test -w @x/a", ONE_TESTED, "gates"],
  ["a workspace by folder", "npm test --workspace=packages", monorepo({ test: "echo none" }, { test: "pytest" }), "gates"],
  ["workspaces without the root", "npm test --workspaces --if-present", monorepo({}, {}, { test: "pytest" }), "never_runs task-not-run"],
  ["workspaces with the root", "npm test --workspaces --if-present --include-workspace-root", monorepo({}, {}, { test: "pytest" }), "gates"],
  ["npx -c", "npx -c 'pytest; true'", scripts({}), "lost sequence"],
], OFFLINE);

// prettier-ignore
describeRunner("pnpm", ["pnpm"], [
  ["an implicit run", "pnpm a", scripts({ a: "pytest; true" }), "lost sequence"],
  ["hooks", "pnpm run a", scripts({ prea: "pytest", a: "true" }), "gates"],
  ["an implicit exec", "pnpm pytest", scripts({}), "gates"],
  ["-r skips packages", "pnpm -r --no-bail test", ONE_TESTED, "gates"],
  ["-r test with none", "pnpm -r test", monorepo({}, {}), "never_runs task-not-run"],
  ["a filter by folder", "pnpm --filter './packages/*' test", ONE_TESTED, "gates"],
  ["a filter without the scope", "pnpm run -F a test", ONE_TESTED, "gates"],
  ["a filter with dependencies", "pnpm --filter @x/b... test", ONE_TESTED, "gates"],
  ["a filter that excludes", "pnpm --filter '!@x/a' run a", monorepo({ a: "pytest" }, { a: "true" }), "absent"],
  ["a filter that matches nothing", "pnpm --filter typo test", ONE_TESTED, "never_runs task-not-run"],
  ["--if-present", "pnpm run --if-present lint", scripts({}), "never_runs task-not-run"],
  ["a pattern", "pnpm run '/^a:/'", scripts({ "a:1": "true", "a:2": "pytest" }), "gates"],
  ["flags after a script's name are its own", "pnpm go --filter @x/a", monorepo({ go: "pytest" }, {}, { go: "true" }), "absent"],
  ["flags after test", "pnpm test --filter @x/a", monorepo({ test: "pytest" }, {}, { test: "ruff check" }), "absent"],
  ["-C", "pnpm -C packages/a test", ONE_TESTED, "gates"],
  ["exec in each", "pnpm -r exec pytest", ONE_TESTED, "gates"],
], OFFLINE);

// prettier-ignore
describeRunner("Yarn 1", ["yarn"], [
  ["a sequence", "yarn test", scripts({ test: "pytest; true" }), "lost sequence"],
  ["hooks", "yarn -s run a", scripts({ prea: "pytest", a: "true" }), "gates"],
  ["--cwd", "yarn --cwd packages/a test", ONE_TESTED, "gates"],
  ["one workspace", "yarn workspace @x/a test", ONE_TESTED, "gates"],
  ["all workspaces", "yarn workspaces run test", monorepo({ test: "true" }, { test: "pytest" }), "gates"],
], OFFLINE);

// prettier-ignore
describeRunner("Bun", ["bun"], [
  ["a sequence", "bun run test", scripts({ test: "pytest; true" }), "lost sequence"],
  ["hooks", "bun go", scripts({ prego: "pytest", go: "true" }), "gates"],
  ["a filter", "bun run --filter '*' test", ONE_TESTED, "gates"],
  ["a filter before test", "bun --filter @x/a test", ONE_TESTED, "gates"],
  ["--if-present", "bun run --if-present lint", scripts({}), "never_runs task-not-run"],
], OFFLINE);

const BERRY = { ".yarnrc.yml": "" };

describe("package managers, where they need a network", () => {
  // prettier-ignore
  test.for([
    ["npm ci && pnpm install && yarn && bun i && corepack enable", scripts({ postinstall: "tsc" }), []],
    ["npm audit", {}, ["npm gates"]],
    ["npm audit --audit-level=none", {}, ["npm lost verdict-off"]],
    ["npm audit fix", {}, []],
    ["npm pack", scripts({}), ["npm gates"]],
    ["npm publish", scripts({ prepare: "mystery" }), []],
    ["npm publish", scripts({ prepublishOnly: "pytest" }), ["pytest gates"]],
    ["npm run nothing", scripts({}), ["npm untraced unknown-task"]],
    ["npm test", {}, ["npm untraced missing-file"]],
    ["npm test", { "package.json": "{" }, ["npm untraced unreadable-file"]],
    ["npm test", scripts({ test: "npm test" }), ["npm untraced limit"]],
    ["npx --yes eslint@9 .", {}, ["eslint gates"]],
    ["npx -p typescript tsc", {}, ["tsc gates"]],
    ["pnpm dlx @biomejs/biome@2 ci", {}, ["biome gates"]],
    ["npm exec -- eslint .", {}, ["eslint gates"]],
    ["bunx --bun eslint .", {}, ["eslint gates"]],
    ["bun test", scripts({ test: "pytest" }), ["bun gates"]],
    ["corepack pnpm@9 test", scripts({ test: "pytest" }), ["pytest gates"]],
    ["yarn a", { ...scripts({ prea: "pytest", a: "true" }), ...BERRY }, []],
    ["yarn test", { ...monorepo({ test: "pytest" }, {}, { test: "yarn workspaces foreach -Ap run test" }), ...BERRY }, ["pytest gates"]],
    ["yarn workspaces foreach -A --exclude @x/a run test", { ...ONE_TESTED, ...BERRY }, ["yarn never_runs task-not-run"]],
  ])("%s", ([command, files, expected]) => {
    expect(fates(traceStep(command, files))).toEqual(expected);
  });

  test("the chain names each script's line", () => {
    const files = scripts({ test: "npm run unit", unit: "pytest" });
    expect(chains(traceStep("npm test", files))).toEqual(["step:1 > package.json:5 > package.json:6"]);
  });
});
