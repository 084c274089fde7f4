import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { groundwire } from "../support/cli.ts";
import { withFolder } from "../support/real-run.ts";
import { running, WORKFLOW } from "./support.ts";

const FILES = { [WORKFLOW]: running("pytest || true") };

test("prints a patch and changes nothing", () => {
  withFolder(FILES, (root) => {
    const { stdout, stderr, status } = groundwire("fix", root);
    expect(stdout).toMatch(/^--- a\/.github\/workflows\/ci.yml\n[^]*\n- +pytest \|\| true\n\+ +pytest\n$/);
    expect(stderr).toContain("The patch repairs 1 finding in 1 file; --write applies it.");
    expect(status).toBe(0);
    expect(readFileSync(join(root, WORKFLOW), "utf8")).toBe(FILES[WORKFLOW]);
  });
});

test("writes, and then has nothing to do", () => {
  withFolder(FILES, (root) => {
    expect(JSON.parse(groundwire("fix", root, "--write", "--format", "json").stdout)).toMatchObject({
      written: true,
      files: [WORKFLOW],
      repaired: [{ rule: "or-fallback", location: { line: 8 }, repairs: ["remove the fallback"] }],
    });
    expect(readFileSync(join(root, WORKFLOW), "utf8")).toBe(running("pytest"));
    expect(groundwire("fix", root, "--write")).toMatchObject({ stdout: "", status: 0 });
  });
});

test("lists an error that it cannot repair, with its remedy, and exits with 1", () => {
  const { stdout, stderr, status } = groundwire("fix", "tests/cases/pull-request-target-tests-base/broken");
  expect([stdout, status]).toEqual(["", 1]);
  expect(stderr).toMatch(/error\[tests-base-branch\][^]*remedy {2}Run the checks on `pull_request`/);
});

test.for([
  { args: ["--rule", "pipe"], message: 'there is no rule "pipe"' },
  { args: ["no-such-folder"], message: "no such folder" },
])("refuses $args", ({ args, message }) => {
  expect(groundwire("fix", ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
