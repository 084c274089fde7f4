import { expect, test } from "vitest";
import { MemoryTree } from "../../../src/repo/memory-tree.ts";
import { Repo } from "../../../src/repo/repo.ts";
import { fileSource } from "../../../src/repo/source.ts";
import { StepTracer } from "../../../src/trace/tracer.ts";
import { Unknown } from "../../../src/trace/value.ts";
import { Workspace } from "../../../src/trace/workspace.ts";
import { chains, fates, traceAction } from "../../support/trace.ts";

test.for([
  ["someone/unheard-of", {}, ["someone/unheard-of untraced unknown-action"]],
  ["golangci/golangci-lint-action", {}, ["golangci-lint gates"]],
  ["golangci/golangci-lint-action", { args: "--issues-exit-code=0" }, ["golangci-lint lost verdict-off"]],
  ["psf/black", {}, ["black gates"]],
  ["psf/black", { options: "--verbose" }, ["black lost rewrites"]],
  ["aquasecurity/trivy-action", { "exit-code": "1" }, ["trivy gates"]],
  ["aquasecurity/trivy-action", { "exit-code": Unknown.input }, ["trivy untraced depends-on-unknown"]],
  ["zizmorcore/zizmor-action", { "advanced-security": "false" }, ["zizmor gates"]],
  ["reviewdog/action-eslint", { fail_level: "any" }, ["reviewdog/action-eslint gates"]],
  ["docker/build-push-action", { push: "false" }, ["docker gates"]],
  ["davidanson/markdownlint-cli2-action", { globs: "**/*.md" }, ["markdownlint-cli2 gates"]],
  ["davidanson/markdownlint-cli2-action", { globs: "'**/*.md'\n" }, ["markdownlint-cli2 lost no-input"]],
  ["nick-fields/retry", { command: "pytest\nmypy ." }, ["pytest lost sequence", "mypy gates"]],
  ["nick-fields/retry", { command: "pytest", continue_on_error: "true" }, ["pytest lost verdict-off"]],
  ["uraimo/run-on-arch-action", { run: "pytest\necho done" }, ["pytest gates"]],
  ["reactivecircus/android-emulator-runner", { script: "pytest\necho done" }, ["pytest gates"]],
  ["wandalen/wretry.action", { action: "psf/black@stable", with: "options: --diff" }, ["black lost lists-only"]],
  ["docker://rhysd/actionlint:1.7", { args: "-color" }, ["actionlint gates"]],
  ["docker://python:3", { args: "pytest -q" }, ["pytest gates"]],
  ["circleci:circleci/rust/clippy", {}, ["cargo gates"]],
  ["azure:go", { command: "custom", customcommand: "vet" }, ["go gates"]],
])("%s with %j", ([name, inputs, expected]) => {
  expect(fates(traceAction(name, inputs, { "README.md": "" }))).toEqual(expected);
});

test.for([
  ["someone/setup-anything", {}, "provision"],
  ["circleci:circleci/node/install-packages", {}, "provision"],
  ["azure:nodetool", {}, "provision"],
  ["docker/build-push-action", { push: "true" }, "publish"],
  ["zizmorcore/zizmor-action", {}, "report"],
  ["reviewdog/action-eslint", {}, "report"],
  ["dorny/test-reporter", {}, "read-reports"],
  ["azure:publishtestresults", { failtaskonfailedtests: "true" }, "read-reports"],
  ["peter-evans/create-pull-request", {}, "commit"],
])("%s with %j has the role %s", ([name, inputs, role]) => {
  const { checks, activities } = traceAction(name, inputs);
  expect([checks, activities.map((item) => item.role)]).toEqual([[], [role]]);
});

test("a wrapped script keeps its lines", () => {
  expect(chains(traceAction("vmactions/freebsd-vm", { run: "echo\n\npytest" }))).toEqual(["step:1 > step:3"]);
});

test.for([
  ["success", {}, 0],
  ["failure", {}, 1],
  ["skipped", {}, 1],
  ["failure", { "allowed-failures": "docs, unit-tests" }, 0],
  ["failure", { "allowed-failures": "tests" }, 1],
  ["skipped", { "allowed-skips": '["unit-tests"]' }, 0],
  ["failure", { "allowed-skips": "unit-tests" }, 1],
])("alls-green, after a %s and with %j, exits %i", ([result, inputs, status]) => {
  const jobs = JSON.stringify({ lint: { result: "success" }, "unit-tests": { result } }) + Unknown.results;
  expect(traceAction("re-actors/alls-green", { jobs, ...inputs })).toMatchObject({
    status,
    checks: [{ basis: "relay" }],
  });
});

test.for([
  [{ path: "main" }, "src"],
  [{ path: "main", repository: Unknown.input }, "src"],
  [{ path: "main", repository: "someone/else" }, undefined],
])("a checkout with %j shows %s in main/src", ([given, shown]) => {
  const workspace = new Workspace(new Repo(new MemoryTree({})));
  const inputs = new Map(Object.entries(given).map(([name, value]) => [name, fileSource("step", value)]));
  const work = { kind: "action", name: "actions/checkout", version: "v4", inputs, at: { path: "step", line: 1 } };
  new StepTracer(workspace, "linux", () => false).trace({ ...work, cwd: ".", env: new Map() });
  expect(workspace.repoPath("/workspace/main/src")).toBe(shown);
});
