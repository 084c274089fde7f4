import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "../support/cli.ts";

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

const OTHER_COMMANDS = /^src\/(admit|sandbox|drill|judge|provenance|improve|fleet|diff|fix|forge|report\/page)\//;

test("a plain audit loads no code of the other commands", () => {
  const sources = chunksLoadedBy("audit", "examples/basket").flatMap((chunk) => chunk.sources);
  expect(sources).toContain("src/audit/index.ts");
  expect(sources.filter((source) => OTHER_COMMANDS.test(source))).toEqual([]);
});

test("a chunk that is needed later loads once, from its code cache", () => {
  const chunks = chunksLoadedBy("audit", "examples/basket", "--format", "html");
  expect(chunks.flatMap(({ sources }) => sources)).toContain("src/report/page/document.tsx");
  expect(new Set(chunks.map(({ name }) => name)).size).toBe(chunks.length);
  expect(chunks.filter(({ isCached }) => !isCached).map(({ name }) => name)).toEqual([]);
});
