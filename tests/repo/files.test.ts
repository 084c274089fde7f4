import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { audit } from "../../src/index.ts";
import { auditFiles, classes } from "../support/audit.ts";
import { commitAll } from "../support/git.ts";
import { requirePrograms } from "../support/programs.ts";
import { withFolder } from "../support/real-run.ts";

const CI = ".github/workflows/ci.yml";
const workflow = (run) => `on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${run}\n`;
const lastHop = (run) => auditFiles({ [CI]: workflow(run) }).edges[0].checks[0].chain.at(-1).line;

describe("a command's line survives", () => {
  test.for([
    ["a literal block", "| # pytest\n          echo one\n\n          pytest", 9],
    ["a folded block", ">-\n          echo one &&\n          pytest\n          -q", 8],
    ["a double-quoted scalar", '"echo \\u00e9\\t\\"a\\" &&\n          pytest"', 7],
    ["an expression over two lines", "|\n          echo ${{ format('{0}',\n            1) }}\n          pytest", 9],
    ["a here-document", "|\n          bash -e <<'END'\n          true\n          pytest\n          END", 9],
  ])("%s", ([, run, line]) => expect(lastHop(run)).toBe(line));
});

test("CRLF and a byte-order mark change nothing", () => {
  const files = {
    [CI]: workflow("|\n          ./t.sh\n          mypy . | cat"),
    "t.sh": "#!/bin/sh\npytest\necho done\n",
  };
  const saved = Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]),
  );
  expect(auditFiles(saved)).toEqual(auditFiles(files));
});

test("a configuration file that does not parse is named", () => {
  const { edges } = auditFiles({ [CI]: workflow("pytest"), "pyproject.toml": "[tool\n" });
  expect(edges.at(-1)).toMatchObject({
    kind: "tool_config",
    class: "unknown",
    argument: expect.stringContaining("not valid TOML"),
  });
});

describe("a file that cannot be read is listed, and the rest is audited", () => {
  const bomb = `a0: &a0 [x, x]\n${Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join("")}`;
  test.for([
    ["on: push\njobs:\n  a: [\n", /not valid YAML/],
    ["on: push\njobs: none\n", /`jobs` is not a mapping/],
    ["on: push\njobs:\n  a: { steps: 3 }\n", /job `a` has neither/],
    [bomb, /aliases expand/],
    [`a: ${"[".repeat(5000)}`, /nested over 200/],
  ])("case %#", ([text, reason]) => {
    const report = auditFiles({ ".github/workflows/bad.yml": text, [CI]: workflow("pytest") });
    expect(report.unread).toEqual([
      { path: ".github/workflows/bad.yml", line: expect.any(Number), reason: expect.stringMatching(reason) },
    ]);
    expect(classes(report)).toEqual(["6 anchored"]);
  });
});

test("links are followed inside the repository only, in a folder and in a revision", (context) => {
  requirePrograms(context, "git");
  const steps = ["./inside.sh", "./outside.sh", "./linked/real.sh"].join("\n      - run: ");
  withFolder({ [`repo/${CI}`]: workflow(steps), "repo/ci/real.sh": "pytest\n", "secret.sh": "pytest\n" }, (root) => {
    const repo = join(root, "repo");
    symlinkSync("ci/real.sh", join(repo, "inside.sh"));
    symlinkSync("../secret.sh", join(repo, "outside.sh"));
    symlinkSync("ci", join(repo, "linked"));
    commitAll(repo);
    expect(classes(audit(repo))).toEqual(["6 anchored", "7 unknown", "8 anchored"]);
    expect(audit(repo, { rev: "HEAD" })).toEqual(audit(repo));
  });
});

test("a revision is read without the working tree", (context) => {
  requirePrograms(context, "git");
  withFolder({ [CI]: workflow("pytest") }, (repo) => {
    commitAll(repo);
    writeFileSync(join(repo, CI), workflow("pytest || true"));
    expect([classes(audit(repo, { rev: "HEAD" })), classes(audit(repo))]).toEqual([["6 anchored"], ["6 not_a_check"]]);
  });
});

test("a named pipe or a huge file in place of a script makes its step unknown", (context) => {
  requirePrograms(context, "mkfifo");
  withFolder({ [CI]: workflow("./pipe.sh\n      - run: ./huge.sh"), "huge.sh": "#".repeat(9 << 20) }, (repo) => {
    execFileSync("mkfifo", [join(repo, "pipe.sh")]);
    expect(audit(repo).edges.map(({ checks }) => checks[0].reason.detail)).toEqual([
      "pipe.sh: not a regular file",
      "huge.sh: larger than 8 MiB",
    ]);
  });
});
