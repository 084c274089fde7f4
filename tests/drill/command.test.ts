import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { groundwire, PROJECT } from "../support/cli.ts";
import { commitAll, git } from "../support/git.ts";
import { requireSandbox } from "../support/sandbox.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";
import { workflowOf } from "./support.ts";

const FILES = {
  ...workflowOf({ a: [{ name: "Tests", run: "pytest; rm README" }], b: ["mypy . | cat", "frobnicate"] }),
  README: "text\n",
};

test("the status tells caught from missed and inconclusive, and the checkout stays as it is", async (context) => {
  await requireSandbox(context, "git");
  const root = scratch(context, FILES);
  commitAll(root);
  const drill = (...flags) => groundwire("drill", root, "--stub", ...flags);
  expect(drill()).toMatchObject({
    status: 1,
    stderr: "",
    stdout: `caught        ci.yml:6  pytest
missed        ci.yml:11  mypy .
              the step stayed green
inconclusive  ci.yml:12  frobnicate
              \`frobnicate\` is not known to be a check

3 stub drills: 1 caught, 1 missed, 1 inconclusive.
`,
  });
  expect([drill("--step", "Tests").status, drill("--job", "b", "--step", "ci.yml:12").status]).toEqual([0, 3]);
  expect(git(root, "status", "--porcelain")).toBe("");
});

test.for([
  ["--tool jest", '--tool: "jest" has no check; the tools are pytest, mypy and frobnicate'],
  ["--job a --tool mypy", "no check matches all of --step, --job and --tool"],
  ["--env /no/such/folder", "/no/such/folder: no such folder of dependencies"],
])("%s is refused", async ([flags, message], context) => {
  await requireSandbox(context);
  expect(groundwire("drill", scratch(context, FILES), ...flags.split(" "))).toMatchObject({
    status: 2,
    stderr: `groundwire: ${message}\n`,
  });
});

test("Ctrl-C keeps the finished drills and leaves nothing behind", async (context) => {
  await requireSandbox(context);
  const root = scratch(context, { [CI]: workflow("pytest", "/bin/sleep 60; mypy .") });
  const temporary = scratch(context);
  const args = [join(PROJECT, "dist/groundwire.cjs"), "drill", root, "--stub", "--jobs", "1", "--format", "json"];
  const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: temporary } });
  const output = child.stdout.toArray();
  const isSleeping = (id) => /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, "utf8") === "/bin/sleep\u000060\0";
  await vi.waitUntil(
    () =>
      readdirSync("/proc").some((id) => {
        try {
          return isSleeping(id);
        } catch {
          return false;
        }
      }),
    { timeout: 50_000 },
  );
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([130, null]);
  expect(JSON.parse((await output).join(""))).toMatchObject({
    interrupted: true,
    drills: [{ tool: "pytest", result: "caught" }],
  });
  expect(readdirSync(temporary)).toEqual([]);
});

test("audit --drills marks verdicts, for the same tree only", async (context) => {
  await requireSandbox(context, "git");
  const root = scratch(context, FILES);
  const file = join(root, "drills.json");
  const audit = (...flags) => groundwire("audit", root, "--drills", file, ...flags);
  const marks = (...flags) => {
    const { edges, findings } = JSON.parse(audit("--format", "json", ...flags).stdout);
    const raised = findings.filter(({ rule }) => rule === "drill-contradicts").map(({ severity }) => severity);
    return [edges.flatMap(({ checks }) => checks.map(({ drill }) => drill.verdict)), raised];
  };
  commitAll(root);
  groundwire("drill", root, "--stub", "--format", "json", "--output", file);
  audit("--format", "html", "--output", join(root, "report.html"));
  expect(readFileSync(join(root, "report.html"), "utf8")).toMatch(/proven<\/span>by a drill/);
  expect(marks("--rev", "HEAD")).toEqual([["proven", "proven", "open"], []]);

  const text = readFileSync(file, "utf8");
  const swapped = text.replace(
    /"result": "(caught|missed)"/g,
    (_, was) => `"result": "${was === "caught" ? "missed" : "caught"}"`,
  );
  writeFileSync(file, `\uFEFF${swapped.replaceAll("\n", "\r\n")}`);
  expect(marks()).toEqual([
    ["contradicted", "contradicted", "open"],
    ["error", "note"],
  ]);

  writeFileSync(file, text.replace('"schemaVersion": 1', '"schemaVersion": 2'));
  expect(audit()).toMatchObject({ status: 2, stderr: expect.stringContaining("format version 2 is not known") });
  writeFileSync(file, text);
  mkdirSync(join(root, "tests"));
  writeFileSync(join(root, "tests/conftest.py"), "");
  expect(audit()).toMatchObject({ status: 2, stderr: expect.stringContaining("is of another tree") });
});
