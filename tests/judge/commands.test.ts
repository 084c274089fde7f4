import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { judge } from "../../src/index.ts";
import { writeFiles } from "../support/real-run.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";
import { freshHome, modelSaying, run, verdictOn } from "./support.ts";

const FILES = { [CI]: workflow("acme lint", "pytest") };
const SETTINGS = "config/groundwire/settings.toml";

test("the dry run shows the very bodies that are then sent, and the report names the model", async (context) => {
  freshHome(context);
  const [root, { flags, seen }] = [scratch(context, FILES), await modelSaying()];
  const { json: planned } = await run(root, ["judge", "--dry-run", ...flags, "--format", "json"]);
  expect(seen).toEqual([]);
  const { status, stdout } = await run(root, ["audit", ...flags]);
  expect(seen.map(({ body }) => body)).toEqual(planned.requests.map(({ body }) => body));
  expect([status, seen.length]).toEqual([0, 1]);
  expect(stdout).toContain("anchored, by judge mock");
  expect(stdout.replaceAll("\n", " ")).toContain(
    "1.00 with its verdicts and 0.50 without. That took 1 request, 120 tokens",
  );
  expect((await run(root, ["judge", "--dry-run", ...flags])).stdout).toBe("Nothing would be sent.\n");
});

test("neither the repository nor the user's settings start a request", async (context) => {
  const { url, seen } = await modelSaying();
  const settings = `[judge]\nurl = "${url}"\nmodel = "mock"\n`;
  const home = freshHome(context);
  const root = scratch(context, { ...FILES, ".groundwire/settings.toml": settings, "settings.toml": settings });
  expect(await run(root, ["audit", "--judge"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("needs --judge-url"),
  });
  writeFiles(home, { [SETTINGS]: `\uFEFF${settings.replaceAll("\n", "\r\n")}` });
  expect((await run(root, ["audit", "--format", "json"])).json.judge).toBeUndefined();
  expect(seen).toEqual([]);
  expect((await run(root, ["audit", "--judge", "--format", "json"])).json.judge.decided).toBe(1);
});

test.for([
  ["version = 2", "settings.toml:1: format version 2 is not known"],
  ["[judge]\nadress = 'x'", "settings.toml:2: judge.adress: no such field"],
  ["[judge", "not valid TOML"],
  ["[judge]\nurl = 'localhost:8080'\nmodel = 'm'", "must start with http"],
  ["[judge]\ntimeout = 0", "judge.timeout: "],
])("the settings %j are refused", async ([text, message], context) => {
  freshHome(context, { [SETTINGS]: text });
  await expect(judge(scratch(context, FILES))).rejects.toThrow(message);
});

test("a verdict is asked for once, and follows its step to another line", async (context) => {
  freshHome(context);
  const { url, seen } = await modelSaying();
  const ask = (text, more = {}) => judge(scratch(context, { [CI]: text }), { url, model: "mock", ...more });
  expect((await ask(workflow("acme lint", "acme lint"))).judge).toMatchObject({ decided: 2, requests: 1 });
  const moved = await ask(`\n\n${workflow("acme lint")}`);
  expect(moved).toMatchObject({
    edges: [{ evidence: [{ line: 8 }] }],
    judge: { cached: 1, requests: 0, inputTokens: 0 },
  });
  await ask(workflow("acme lint --all"));
  await ask(workflow("acme lint"), { model: "other" });
  await ask(workflow("acme lint"), { afresh: true });
  expect(seen).toHaveLength(4);
});

test("a damaged cache is asked around, a newer one is refused, and one that cannot be written loses nothing", async (context) => {
  const verdicts = join(freshHome(context), "cache", "groundwire", "verdicts");
  const { url } = await modelSaying();
  const root = scratch(context, FILES);
  const ask = () => judge(root, { url, model: "mock" });
  await ask();
  const file = join(
    verdicts,
    readdirSync(verdicts, { recursive: true }).find((name) => name.endsWith(".json")),
  );
  writeFileSync(file, readFileSync(file, "utf8").slice(0, 40));
  expect((await ask()).judge).toMatchObject({ decided: 1, requests: 1 });
  writeFileSync(file, '{"version": 2}');
  await expect(ask()).rejects.toThrow("format version 2 is not known");
  vi.stubEnv("XDG_CACHE_HOME", file);
  const warnings = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  expect((await ask()).judge.decided).toBe(1);
  expect(warnings).toHaveBeenLastCalledWith(expect.stringContaining("not stored"));
});

test("an agent judges through export and import, under the same checks", async (context) => {
  freshHome(context);
  const root = scratch(context, { [CI]: workflow("acme lint", "acme scan || true") });
  const { questions } = (await run(root, ["judge", "export", "--format", "json"])).json;
  const verdicts = [...questions, { ...questions[0], id: "stale" }].map(({ id, prompt }) => ({
    id,
    ...verdictOn(prompt),
  }));
  const imported = await run(
    root,
    ["judge", "import", "-", "--format", "json"],
    JSON.stringify({ model: "agent", verdicts }),
  );
  expect(imported).toMatchObject({
    status: 1,
    json: { accepted: 1, refused: [{ reason: expect.stringContaining("cannot fail the job") }, { id: "stale" }] },
  });
  const { edges } = (await run(root, ["audit", "--judged", "--format", "json"])).json;
  expect(edges).toMatchObject([{ class: "anchored", judge: { model: "agent" } }, { class: "unknown" }]);
  expect((await run(root, ["explain", "ci.yml:6", "--judged"])).stdout).toContain("judge agent, confidence 0.75");
  expect(await run(root, ["judge", "import", "-"], '{"schemaVersion": 2}')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("format version 2 is not known"),
  });
});
