import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { groundwire } from "../support/cli.ts";
import { withFolder } from "../support/real-run.ts";

const CI = ".github/workflows/ci.yml";
const workflow = (step) => `on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - ${step}\n`;
const auditOf = (files, ...flags) => withFolder(files, (repo) => groundwire("audit", repo, ...flags));

test("the example's faults are shown with frame, chain and remedy", () => {
  const { status, stdout, stderr } = groundwire("examples/basket");
  expect([status, stderr]).toEqual([1, ""]);
  expect(stdout).toContain("Read 7 steps in 1 pipeline");
  expect(stdout).toMatch(
    /error\[status-overwritten\] scripts\/lint\.sh:4\n[^]*> 4 \| mypy "\$@"\n[^]*chain +ci\.yml:14 > Makefile:3 > Makefile:4 > scripts\/lint\.sh:4[^]*remedy +Join/,
  );
});

test.for([
  ["run: pytest", [], 0],
  ["run: pytest | cat", [], 1],
  ["run: pytest | cat", ["--format", "json"], 1],
  ["run: pytest | cat", ["--fail-on", "never"], 0],
  ["run: pytest || true", [], 0],
  ["run: pytest || true", ["--fail-on", "warning"], 1],
  ["run: [", ["--fail-on", "never"], 1],
])("%s with %j exits %i", ([step, flags, status]) =>
  expect(auditOf({ [CI]: workflow(step) }, ...[flags].flat()).status).toBe(status),
);

test.for([
  [["audit", "no/such/folder"], "no such folder"],
  [["audit", "package.json"], "is a file"],
  [["audit", "--format", "xml"], "Allowed choices"],
  [["audit", "--frobnicate"], "unknown option"],
  [["audit", "examples/basket", "--rev", "no-such-revision"], "examples/basket"],
  [["audit", "examples/basket", "--output", "no/such/folder/out"], "cannot write"],
])("%j is misuse", ([args, message]) => {
  const { status, stdout, stderr } = groundwire(...[args].flat());
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("no CI is a plain result, and another system is named", () => {
  expect(auditOf({ "README.md": "" })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No CI found[^\n]*\n$/),
  });
  expect(auditOf({ Jenkinsfile: "" })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Jenkinsfile (jenkins)"),
  });
});

test("provisioning is one count unless --all", () => {
  const files = { [CI]: workflow("uses: actions/checkout@v4") };
  expect(auditOf(files).stdout).not.toContain("actions/checkout");
  expect(auditOf(files, "--all").stdout).toContain("actions/checkout");
});

test("--output writes the same bytes to a file", () => {
  withFolder({}, (folder) => {
    const file = join(folder, "report.json");
    expect(groundwire("examples/basket", "--format", "json", "--output", file).stdout).toBe("");
    expect(readFileSync(file, "utf8")).toBe(groundwire("examples/basket", "--format", "json").stdout);
  });
});

test("a repository's text cannot act on the terminal or the runner", () => {
  const { stdout } = auditOf({ [CI]: workflow('{ name: "\\e[2J\\n::error::x ##[error]y", run: pytest }') }, "--all");
  expect(stdout).toContain("error");
  expect(stdout).not.toContain("\u001b");
  expect(stdout).not.toMatch(/^\s*::|##\[/m);
});
