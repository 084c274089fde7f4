import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Folder, planRepairs } from "../../src/fix/index.ts";
import { audit } from "../../src/index.ts";
import { Repo } from "../../src/repo/repo.ts";
import { falseGreens } from "../support/audit.ts";
import { PROJECT } from "../support/cli.ts";
import { requirePrograms } from "../support/programs.ts";
import { runForReal, withFolder } from "../support/real-run.ts";
import { TWINS } from "../support/twins.ts";
import { WORKFLOW } from "./support.ts";

const CASES = join(PROJECT, "tests", "cases");

/** Their remedies take a decision. */
const BY_HAND = [
  "golden-regenerated-first",
  "llm-review-as-gate",
  "pass-with-no-tests",
  "pull-request-target-tests-base",
];

const changesIn = (folder) => planRepairs(new Folder(folder)).files;

const withRepaired = (name, use) =>
  withFolder({}, (root) => {
    cpSync(join(CASES, name, "broken"), root, { recursive: true });
    const folder = new Folder(root);
    folder.write(planRepairs(folder).files);
    return use(root);
  });

test.for(TWINS.filter((name) => !BY_HAND.includes(name)))("repairs %s, once", (name) => {
  expect(falseGreens(audit(join(CASES, name, "broken")))).not.toEqual([]);
  withRepaired(name, (root) => {
    expect(falseGreens(audit(root))).toEqual([]);
    expect(changesIn(root)).toEqual([]);
  });
});

test.for([...BY_HAND.map((name) => `${name}/broken`), ...TWINS.map((name) => `${name}/fixed`)])(
  "leaves %s untouched",
  (twin) => expect(changesIn(join(CASES, twin))).toEqual([]),
);

/** Runs the workflow's last step as GitHub would, with a failing stand-in for one tool. */
function runLastStep(root, failing) {
  const repo = new Repo(new Folder(root).tree);
  const files = Object.fromEntries([...repo.files()].map((path) => [path, readFileSync(join(root, path))]));
  const step = repo.data(WORKFLOW).get("jobs").entries()[0][1].get("steps").items().at(-1);
  const flags = step.get("shell") ? ["-eo", "pipefail"] : ["-e"];
  const options = { failing, passing: ["flake8"], env: { GITHUB_STEP_SUMMARY: "summary.md" } };
  return runForReal(["bash", ...flags, "-c", step.get("run").text()], files, options).outcome;
}

test.for([
  ["background-bare-wait", "pytest", "bash"],
  ["errexit-off-in-function", "pytest", "bash"],
  ["export-masks-substitution", "mypy", "bash"],
  ["find-exec-semicolon", "shellcheck", "find"],
  ["make-dash-prefix", "go", "make"],
  ["make-target-not-phony", "pytest", "make"],
  ["npm-script-semicolon", "jest", "npm"],
  ["or-echo-fallback", "jest", "npm"],
  ["pipe-tee-no-pipefail", "go", "tee"],
  ["script-without-errexit", "go", "bash"],
  ["status-read-after-fi", "pytest", "bash"],
])("%s really goes red when %s fails", ([name, failing, program], context) => {
  requirePrograms(context, program);
  expect(["lost", "never_runs"]).toContain(runLastStep(join(CASES, name, "broken"), failing));
  expect(withRepaired(name, (root) => runLastStep(root, failing))).toBe("gates");
});
