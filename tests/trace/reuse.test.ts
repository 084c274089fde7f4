import { expect, test } from "vitest";
import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { Repo } from "../../src/repo/repo.ts";
import { fileSource } from "../../src/repo/source.ts";
import { setReviser } from "../../src/trace/reviser.ts";
import { StepTracer } from "../../src/trace/tracer.ts";
import { Workspace } from "../../src/trace/workspace.ts";
import { auditFiles } from "../support/audit.ts";

const BASH = { language: "shell", dialect: "bash", errexit: true };

/** Runs steps in jobs of one repository, and lists the programs that had to be traced. */
function repository(files) {
  const repo = new Repo(new MemoryTree(files));
  const traced = [];
  setReviser(repo, (trace, call) => (traced.push(call.program), trace));
  const step = (text, { env = {}, workspace = new Workspace(repo), ambient = false } = {}) =>
    new StepTracer(workspace, "linux", () => ambient).trace({
      kind: "script",
      script: fileSource("step", text),
      interpreter: BASH,
      cwd: ".",
      env: new Map(Object.entries(env)),
    });
  return { step, traced, job: () => new Workspace(repo) };
}

const outcomes = (checks) => checks.map(({ tool, fate }) => `${tool} ${fate.outcome}`);

test("a variable that is never read does not make a script be traced again, and each check keeps its own", () => {
  const { step, traced } = repository({ "ci.sh": "export A=1\npytest\n" });
  const envs = ["x", "y"].map((LEG) => step("bash ci.sh", { env: { LEG } }).checks[0].env);
  expect(envs.map((env) => [...env].join(" "))).toEqual(["LEG,x A,1", "LEG,y A,1"]);
  expect(traced.filter((program) => program === "pytest")).toHaveLength(1);
});

test.for([
  ["bash ci.sh", { "ci.sh": "$TOOL\n" }],
  ["make", { Makefile: "all:\n\t$(TOOL)\n" }],
  ["make", { Makefile: "TOOL ?= true\nall:\n\t$$TOOL\n" }],
  ["tox", { "tox.ini": "[testenv]\npass_env = TO*\ncommands = bash ci.sh\n", "ci.sh": "$TOOL\n" }],
  ["python ci.py", { "ci.py": 'import os, subprocess\nsubprocess.check_call([os.environ["TOOL"]])\n' }],
])("`%s` is traced anew for each value of a variable that it reads", ([command, files]) => {
  const { step } = repository(files);
  const tools = ["pytest", "mypy", "pytest"];
  expect(tools.map((TOOL) => step(command, { env: { TOOL } }).checks[0].tool)).toEqual(tools);
});

test("it is traced anew where a variable that it misses may be set by the machine", () => {
  const { step } = repository({ "ci.sh": 'if [ -n "$STRICT" ]; then mypy; fi\n' });
  expect(outcomes(step("bash ci.sh").checks)).toEqual([]);
  expect(outcomes(step("bash ci.sh", { ambient: true }).checks)).toEqual(["mypy gates"]);
});

test("a branch that is not taken reads each caller's own variables", () => {
  const { step } = repository({ "ci.sh": 'if [ -n "$STRICT" ]; then $TOOL; fi\n' });
  const traces = ["pytest", "mypy"].map((TOOL) => step("bash ci.sh", { env: { TOOL } }));
  expect(traces.map(({ unreached }) => outcomes(unreached[0]()))).toEqual([["pytest never_runs"], ["mypy never_runs"]]);
});

test("a reused trace leaves its effects in the job, and one that reads them is traced anew", () => {
  const { step, job } = repository({});
  const lastBasis = (...texts) => {
    const workspace = job();
    return texts.map((text) => step(text, { workspace })).at(-1).checks[0].basis;
  };
  expect(lastBasis("jest")).toBe("tool");
  expect(lastBasis("jest -u", "jest")).toBe("rerecorded");
  expect(lastBasis("pip install x", "jest -u", "jest")).toBe("rerecorded");
  expect(lastBasis("pip install x", "jest")).toBe("tool");
});

test("jobs whose scripts start at one place and read alike keep their own lines", () => {
  const job = "\n  script:\n    - pytest\n    - mypy\n";
  const { edges } = auditFiles({ ".gitlab-ci.yml": `before_script:\n  - pip install .\na:${job}b:${job}` });
  const starts = edges.flatMap(({ location, checks }) => checks.map(({ chain }) => [location.line, chain[0].line]));
  expect(starts).toEqual([5, 6, 9, 10].map((line) => [line, line]));
});
