import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { auditTree } from "../../src/audit/index.ts";
import { parseMergeRules } from "../../src/audit/merge-rules.ts";
import { RULES } from "../../src/audit/rules/index.ts";
import { repairersFor } from "../../src/fix/repairers/index.ts";
import { parseJson } from "../../src/repo/json.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { fileSource } from "../../src/repo/source.ts";
import { planFor } from "../fix/support.ts";
import { falseGreens } from "../support/audit.ts";
import { PROJECT } from "../support/cli.ts";

const BRANCH_RULES = "ruleset.json";
const DRILLS = "drills.json";

const read = (path) => readFileSync(join(PROJECT, "docs", path), "utf8");
const isRepaired = (id) => (repairersFor(id).length > 0 ? "yes" : "no");

/** The fenced blocks under a heading, by the file that the line above each names. */
function filesUnder(page, heading) {
  const section = page.split(/^## /m).find((part) => part.startsWith(heading)) ?? "";
  return Object.fromEntries(
    [...section.matchAll(/^`([^`]+)`.*:\n\n```\w+\n([^]*?)^```$/gm)].map(([, path, text]) => [path, text]),
  );
}

function auditExample({ [BRANCH_RULES]: rules, [DRILLS]: drills, ...files }) {
  const mergeRules = rules && parseMergeRules(parseJson(fileSource(BRANCH_RULES, rules)));
  return auditTree(new MemoryTree(files), { mergeRules, drills: drills && JSON.parse(drills) });
}

test("there is a page for each rule, and no other", () => {
  expect(readdirSync(join(PROJECT, "docs", "rules")).sort()).toEqual(RULES.map(({ id }) => `${id}.md`).sort());
});

test("the table lists the rules as they are", () => {
  const rows = RULES.map(
    ({ id, category, severity, title }) =>
      `| [${id}](rules/${id}.md) | \`${category}\` | ${severity} | ${title.replaceAll("|", "\\|")} | ${isRepaired(id)} |`,
  );
  expect(read("rules.md").match(/^\| \[.*/gm)).toEqual(rows);
});

describe.for(RULES)("$id", ({ id, category, severity }) => {
  const page = () => read(`rules/${id}.md`);
  const failing = () => filesUnder(page(), "Failing example");

  test("its page states its facts", () => {
    expect(page().split("\n")[0]).toBe(`# ${id}`);
    expect(page()).toContain(
      `Category: \`${category}\`. Severity: \`${severity}\`. Repaired by \`fix\`: ${isRepaired(id)}.`,
    );
  });

  test("the failing example raises it", () => {
    expect(auditExample(failing()).findings).toContainEqual(expect.objectContaining({ rule: id, severity }));
  });

  test("the passing example has a check that gates, and does not raise it", () => {
    const report = auditExample({ ...failing(), ...filesUnder(page(), "Passing example") });
    expect(report.findings.map(({ rule }) => rule)).not.toContain(id);
    expect([falseGreens(report), report.unread]).toEqual([[], []]);
    expect(report.summary.anchored).toBeGreaterThan(0);
  });

  test("fix repairs the failing example if the page says so", () => {
    expect(planFor(failing(), [id]).repaired.length > 0 ? "yes" : "no").toBe(isRepaired(id));
  });
});
