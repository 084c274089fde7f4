import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCandidates } from "../../src/improve/finding.ts";
import { readPolicy } from "../../src/improve/policy.ts";
import { flawOf } from "../../src/improve/selection.ts";
import { audit } from "../../src/index.ts";
import { FolderTree } from "../../src/repo/folder-tree.ts";
import { Repo } from "../../src/repo/repo.ts";
import { PROJECT } from "../support/cli.ts";
import { commitAll, git } from "../support/git.ts";
import { requirePrograms } from "../support/programs.ts";
import { project } from "./support/project.ts";

const page = readFileSync(join(PROJECT, "docs/improve.md"), "utf8");
const block = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)[1];

test("the page's offline example turns the audit's findings into patches that clear them", async (context) => {
  requirePrograms(context, "python3");
  const { repo, improve } = project(context);
  rmSync(repo, { recursive: true });
  cpSync(join(PROJECT, "examples/basket"), repo, { recursive: true });
  commitAll(repo);
  const words = /groundwire improve (.*)/.exec(block("sh"))[1].match(/(?<=').*(?=')|[^\s']+/g);
  const { status, stdout } = await improve(...words);
  expect([status, stdout]).toEqual([0, expect.stringContaining(block("text"))]);
  for (const command of stdout.match(/(?<=take it +git ).*/g)) git(repo, ...command.split(" "));
  expect(audit(repo).findings.filter(({ category }) => category === "false_green")).toEqual([]);
});

test("the example policy takes the page's finding, and refuses generated code and the budget", () => {
  const policy = readPolicy(new Repo(new FolderTree(join(PROJECT, "examples/openai-ruby"))));
  const [finding] = readCandidates(JSON.parse(block("json"))).findings;
  const paths = [finding.paths, ["lib/openai/models/batch.rb"], [".castiron-ratchet.json"]];
  expect(paths.map((each) => flawOf({ ...finding, paths: each }, policy))).toEqual([
    undefined,
    expect.stringContaining("is generated"),
    expect.stringContaining("is protected"),
  ]);
});
