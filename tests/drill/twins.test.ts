import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drillRepository } from "../../src/drill/index.ts";
import { PROJECT } from "../support/cli.ts";
import { requireSandbox } from "../support/sandbox.ts";

const CASES = join(PROJECT, "tests", "cases");

/** Their broken twins have no check that a stand-in could fail: a model or a rewritten file decides, or nothing does. */
const BEYOND_STAND_INS = new Set(["aggregator-skipped", "golden-regenerated-first", "llm-review-as-gate"]);
const PROGRAMS = { "pwsh-multiline-native": ["pwsh"], "rake-system": ["rake"] };

test.concurrent.for(readdirSync(CASES).filter((name) => !name.includes(".")))("%s", async (name, context) => {
  await requireSandbox(context, "make", "npm", "python3", ...(PROGRAMS[name] ?? []));
  const results = async (twin) => {
    const { drills } = await drillRepository(join(CASES, name, twin), { stub: true });
    return new Set(drills.map(({ result }) => result));
  };
  expect((await results("broken")).has("missed")).toBe(!BEYOND_STAND_INS.has(name));
  expect(await results("fixed")).toEqual(new Set(["caught"]));
});
