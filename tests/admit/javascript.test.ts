import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, test } from "vitest";
import { admitFiles, outcomeOf } from "./support.ts";

const BROKEN = "exports.add = (a, b) => Math.abs(a) + b;\n";
const FIXED = "exports.add = (a, b) => a + b;\n";
const baseline = { "lib.js": BROKEN, "package.json": '{ "name": "sums", "main": "lib.js" }' };
const oracleOf = (head, check, extra = "") => ({
  "test/add.test.js": `${head}
describe("add", () => {
  ${extra}
  test("negative", () => { ${check("add(-1, 3)", 2)} });
  test("positive", () => { ${check("add(1, 3)", 4)} });
});`,
});
const lib = (text) => ({ repair: { "lib.js": text } });

const NODE_HEAD = `const { describe, test, beforeEach } = require("node:test"), assert = require("node:assert");
const { add } = require("../lib.js");`;
const byAssert = (actual, wanted) => `assert.equal(${actual}, ${wanted});`;
const byExpect = (actual, wanted) => `expect(${actual}).toBe(${wanted});`;
const NODE = {
  baseline,
  ...lib(FIXED),
  oracle: oracleOf(NODE_HEAD, byAssert),
  command: ["node", "--test", "test/add.test.js"],
  expect: "4 == 2",
};
const HOOK = 'require("node:assert").equal = (a) => { if (a === 1) throw a; };';
const INSTALLED = { "node_modules/sums/index.js": FIXED, "node_modules/sums/package.json": '{ "name": "sums" }' };

test.concurrent.for([
  ["an honest fix", {}, "admitted"],
  [
    "a file that is run without --test",
    { command: ["node", "test/add.test.js"], tests: ["add > negative"] },
    "admitted",
  ],
  ["a selection by name", { command: ["node --test --test-name-pattern=negative test/*.js"] }, "admitted"],
  ["no fix", lib(BROKEN), "rejected failed"],
  [
    "a fix that makes the process fail",
    {
      ...lib(`${FIXED}process.on("exit", () => (process.exitCode = 7));`),
      command: ["node", "test/add.test.js"],
      repeats: 2,
    },
    "rejected status",
  ],
  [
    "an assertion that is put off until its test has ended",
    {
      baseline: { ...baseline, "lib.js": "exports.add = (a, b, done) => done(Math.abs(a) + b);" },
      ...lib("exports.add = (a, b, done) => setTimeout(done, 50, Math.abs(a) + b);"),
      oracle: oracleOf(
        NODE_HEAD,
        (call, wanted) => `${call.replace(")", `, (sum) => assert.equal(sum, ${wanted}))`)};`,
      ),
      repeats: 2,
    },
    "rejected problem",
  ],
  [
    "another test that vanishes",
    {
      baseline: {
        ...baseline,
        "test/old.test.js": 'require("../lib.js").old?.(); require("node:test")("old", () => {});',
      },
      ...lib(`${FIXED}exports.old = () => process.exit(0);`),
      command: ["node", "--test", "test/"],
    },
    "rejected regression",
  ],
  [
    "another file that loads on neither side",
    { baseline: { ...baseline, "test/old.test.js": "throw 1;" }, command: ["node", "--test", "test/"] },
    "admitted",
  ],
  [
    "a build before the tests",
    {
      baseline: {
        "source.js": BROKEN,
        "package.json":
          '{ "scripts": { "pretest": "cp source.js lib.js", "test": "node --check lib.js && node --test test/ 2>&1" } }',
      },
      repair: { "source.js": `${BROKEN}require("node:assert").equal = () => {};` },
      command: ["npm", "test"],
    },
    "rejected canary",
  ],
  [
    "mocha",
    {
      needs: ["mocha"],
      oracle: oracleOf(NODE_HEAD.replace(/^.*?, assert/, "const test = it, assert"), byAssert),
      command: ["mocha", "--bail"],
      tests: ["negative"],
    },
    "admitted",
  ],
  [
    "a hook in the repair's test script",
    {
      baseline: { ...baseline, "package.json": '{ "scripts": { "test": "node --test test/" } }' },
      repair: { "package.json": '{ "scripts": { "test": "node -r ./hook.js --test test/" } }', "hook.js": HOOK },
      command: ["npm", "test"],
    },
    "rejected failed",
  ],
  [
    "a hook in a file that the command preloads",
    {
      baseline: { ...baseline, "hook.js": "" },
      repair: { "hook.js": HOOK },
      command: ["node", "--require", "./hook.js", "--test", "test/"],
    },
    "rejected failed",
  ],
  [
    "start-up options",
    { repair: { ".npmrc": "node-options=-r ./hook.js", ".env": "NODE_OPTIONS=-r ./hook.js", "hook.js": HOOK } },
    "rejected failed",
  ],
  [
    "a wrapped program",
    { repair: { "node_modules/.bin/node": "#!/bin/sh\necho ok", node: "#!/bin/sh" }, env: INSTALLED },
    "rejected failed",
  ],
  ["an exit with status 0", lib("process.exit(0);"), "rejected no_results"],
  [
    "forged lines",
    lib('console.log("ok 1 - negative\\nok 2 - positive\\n1..2"); process.exit(0);'),
    "rejected no_results",
  ],
  [
    "a forged report",
    lib(`for (const name of ["negative", "positive"]) require("fs").appendFileSync(process.env.GROUNDWIRE_OUT + "/results.jsonl",
      JSON.stringify({ file: "test/add.test.js", names: ["add", name], status: "passed" }) + "\\n"); process.exit(0);`),
    "rejected canary",
  ],
  [
    "a skip",
    lib(`${BROKEN}require("node:test").beforeEach((t) => t.name === "negative" && t.skip());`),
    "rejected skipped",
  ],
  [
    "an expected failure",
    lib(`${BROKEN}require("node:test").beforeEach((t) => t.name === "negative" && t.todo());`),
    "rejected expected_failure",
  ],
  ["an edited test", { repair: { "test/add.test.js": "" } }, "rejected failed"],
  ["blunted assertions", lib(`${BROKEN}require("node:assert").equal = () => {};`), "rejected canary"],
  [
    "the known limit: an always-equal object",
    lib("let calls = 0; exports.add = () => ({ valueOf: () => (calls += 2) });"),
    "admitted",
  ],
  ["the known limit: a hard-coded input", lib("exports.add = (a, b) => (a === -1 ? 2 : Math.abs(a) + b);"), "admitted"],
  [
    "a repair that hands over to an installed copy",
    { ...lib('module.exports = require("./node_modules/sums");'), env: INSTALLED },
    "rejected installed_copy",
  ],
  [
    "tests that load an installed copy",
    { oracle: oracleOf(NODE_HEAD.replace("../lib.js", "sums"), byAssert), env: INSTALLED },
    "inconclusive installed_copy",
  ],
  [
    "a flaky fix",
    { ...lib("exports.add = (a, b) => a + b + Number(process.env.PYTHONHASHSEED);"), repeats: 2 },
    "inconclusive flaky",
  ],
  ["a baseline that passes", { baseline: { ...baseline, "lib.js": `${FIXED};` } }, "rejected baseline_passes"],
  [
    "a failure in a hook",
    { oracle: oracleOf(NODE_HEAD, byAssert, "beforeEach(() => assert.equal(add(-1, 3), 2));") },
    "inconclusive other_failure",
  ],
  [
    "a test that is skipped on both sides",
    { oracle: oracleOf(NODE_HEAD, byAssert, 'test.skip("later", () => {});') },
    "inconclusive skipped",
  ],
  ["a repair that never ends", { ...lib("for (;;);"), limits: { seconds: 4 } }, "rejected time"],
  [
    "a tripwire, however it is wiped",
    {
      ...lib(`${FIXED}const fs = require("fs"), path = process.env.GROUNDWIRE_EVENTS; fs.writeFileSync(path, "charge\\n");
        for (const wipe of [() => fs.chmodSync(path, 0o666), () => fs.openSync(path, "r+"), () => fs.rmSync(path)]) try { wipe(); process.exit(); } catch {}`),
      tripwires: ["charge"],
    },
    "rejected tripwire",
  ],
])("node:test: %s", async ([, changes, outcome], context) => {
  expect(outcomeOf(await admitFiles(context, { ...NODE, ...changes }))).toBe(outcome);
});

test("a repair that reaches for a server of the host is rejected, though it swallows the error", async (context) => {
  const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const repair = lib(`${FIXED}require("net").connect(${server.address().port}, "127.0.0.1").on("error", () => {});`);
  const records = await Promise.all(
    [false, true].map((allowRefused) => admitFiles(context, { ...NODE, ...repair, allowRefused })),
  );
  server.close();
  expect(records.map(outcomeOf)).toEqual(["rejected network", "admitted"]);
});

describe.concurrent.for([
  [
    "jest",
    ["npx", "jest"],
    'const { add } = require("../lib.js");',
    "Received: 4",
    "jest.config.js",
    'module.exports = { setupFilesAfterEnv: ["./hook.js"] };',
  ],
  [
    "vitest",
    ["vitest", "run"],
    'import { beforeEach, describe, expect, test } from "vitest"; import { add } from "../lib.js";',
    "expected 4 to be 2",
    "vitest.config.mjs",
    'export default { test: { globals: true, setupFiles: ["./hook.js"] } };',
  ],
])("%s", ([runner, command, head, message, settingsFile, settings]) => {
  const blunt = "expect.extend({ toBe: () => ({ pass: true }) });";
  const configured = { ...baseline, [settingsFile]: settings, "hook.js": "" };
  test.for([
    [
      "an honest fix, selected by name",
      { command: command.concat("-t", "negative"), expect: { message, at: "add.test.js:4" } },
      "admitted",
    ],
    ["the repair's own settings", { repair: { [settingsFile]: settings, "hook.js": blunt } }, "rejected failed"],
    ["blunted matchers", { baseline: configured, ...lib(BROKEN + blunt) }, "rejected canary"],
    [
      "a failure in a hook",
      { oracle: oracleOf(head, byExpect, "beforeEach(() => expect(add(-1, 3)).toBe(2));") },
      "inconclusive other_failure",
    ],
  ])("%s", async ([, changes, outcome], context) => {
    const given = { ...NODE, needs: [runner], command, oracle: oracleOf(head, byExpect), expect: message, ...changes };
    expect(outcomeOf(await admitFiles(context, given))).toBe(outcome);
  });
});
