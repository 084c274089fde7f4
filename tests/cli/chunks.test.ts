import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { auditFiles } from "../support/audit.ts";
import { groundwire, PROJECT } from "../support/cli.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";

const SPY = `
import vm from "node:vm";
vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    process._rawDebug(JSON.stringify({ path: options.filename, isCached: this.cachedDataRejected === false }));
  }
};`;

function chunksLoadedBy(...args) {
  const spy = `data:text/javascript,${encodeURIComponent(SPY)}`;
  const options = { cwd: PROJECT, encoding: "utf8" };
  const { stderr } = spawnSync(process.execPath, ["--import", spy, "dist/groundwire.cjs", ...args], options);
  const contents = JSON.parse(readFileSync(join(PROJECT, "dist", "chunks.json"), "utf8"));
  return stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map(({ path, isCached }) => ({ name: basename(path), isCached, sources: contents[basename(path)] }));
}

const OTHER_COMMANDS =
  /^src\/(admit|sandbox|drill|judge|probes|provenance|improve|fleet|diff|fix|forge|report\/page)\//;

test("a plain audit loads no code of the other commands", () => {
  const sources = chunksLoadedBy("audit", "examples/basket").flatMap((chunk) => chunk.sources);
  expect(sources).toContain("src/audit/index.ts");
  expect(sources.filter((source) => OTHER_COMMANDS.test(source))).toEqual([]);
});

test("it loads only the parsers, runners and CI systems that the repository uses", () => {
  const sources = chunksLoadedBy("audit", "examples/basket").flatMap((chunk) => chunk.sources);
  expect(sources.filter((source) => /@babel|@lezer|@ruby|powershell|gradle|gitlab|circleci\//.test(source))).toEqual(
    [],
  );
});

test("the built chunks give the report that the sources give, in every script language", (context) => {
  const files = {
    [CI]: workflow("python ci/check.py", "node ci/check.js", "ruby ci/check.rb", 'pwsh -Command "mypy; exit 0"'),
    "ci/check.py": 'import os\nos.system("pytest")\n',
    "ci/check.js": 'require("child_process").spawnSync("eslint", ["."]);\n',
    "ci/check.rb": 'tool = "rspec"\nsystem(tool)\n',
  };
  const report = JSON.parse(groundwire("audit", scratch(context, files), "--format", "json").stdout);
  expect(report.edges.flatMap(({ checks }) => checks.map(({ tool }) => tool))).toEqual([
    "pytest",
    "eslint",
    "rspec",
    "mypy",
  ]);
  expect(report).toEqual(auditFiles(files));
});

test("a chunk that is needed later loads once, from its code cache", () => {
  const chunks = chunksLoadedBy("audit", "examples/basket", "--format", "html");
  expect(chunks.flatMap(({ sources }) => sources)).toContain("src/report/page/document.tsx");
  expect(new Set(chunks.map(({ name }) => name)).size).toBe(chunks.length);
  expect(chunks.filter(({ isCached }) => !isCached).map(({ name }) => name)).toEqual([]);
});
