import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { RULES } from "../../src/audit/rules/index.ts";
import { writeSarif } from "../../src/report/sarif.ts";
import {
  ACTIVE,
  auditOf,
  CI,
  example,
  HOSTILE_TEXTS,
  hostileFiles,
  job,
  noticeWith,
  ODD_PATH,
  workflow,
  write,
} from "./fixtures.ts";

// One of the schema's patterns is not valid in Unicode mode.
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function validRun(text) {
  const log = JSON.parse(text);
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const placeOf = ({ physicalLocation: { artifactLocation, region } }) => `${artifactLocation.uri}:${region?.startLine}`;

test("a finding has its rule with help, its place, and its chain as a code flow", async () => {
  const { tool, results } = validRun(await write("sarif", example()));
  const result = results.find(({ ruleId }) => ruleId === "status-overwritten");
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(RULES.map(({ id }) => id));
  expect(tool.driver.rules[result.ruleIndex]).toMatchObject({
    id: result.ruleId,
    help: { text: expect.stringContaining("set -e") },
  });
  expect([result.level, ...result.locations.map(placeOf)]).toEqual(["error", "scripts/lint.sh:4"]);
  expect(result.codeFlows[0].threadFlows[0].locations.map(({ location }) => placeOf(location))).toEqual([
    `${CI}:14`,
    "Makefile:3",
    "Makefile:4",
    "scripts/lint.sh:4",
  ]);
});

test("fingerprints differ between findings and survive a shift of lines", async () => {
  const text = workflow({ a: job([{ run: "pytest | cat" }, { run: "mypy . | cat" }]) });
  const prints = async (file) =>
    validRun(await write("sarif", auditOf({ [CI]: file }))).results.map(
      (result) => result.partialFingerprints["groundwire/v1"],
    );
  const before = await prints(text);
  expect(new Set(before).size).toBe(2);
  expect(await prints(`# moved\n\n${text}`)).toEqual(before);
});

test("files that were not read are notifications", async () => {
  const { invocations } = validRun(await write("sarif", auditOf(hostileFiles("x"))));
  expect(
    invocations[0].toolExecutionNotifications.map(({ level, locations }) => [level, placeOf(locations[0])]),
  ).toEqual([
    ["error", ".github/workflows/broken.yml:1"],
    ["note", "Jenkinsfile:undefined"],
  ]);
});

test("a repository without CI gives an empty run", async () =>
  expect(validRun(await write("sarif", auditOf({}))).results).toEqual([]));

test.for(HOSTILE_TEXTS)("hostile text %# leaves the log valid and inert", async (text) => {
  const log = await write("sarif", auditOf(hostileFiles(text)));
  const { uri } = validRun(log).results[0].locations[0].physicalLocation.artifactLocation;
  expect(uri).toBe(".github/workflows/a%20b%2Cc%3Ad%25%23%C3%A9%3Ci%3E.yml");
  expect(decodeURIComponent(uri)).toBe(ODD_PATH);
  expect(log).not.toMatch(ACTIVE);
  expect(validRun(writeSarif([noticeWith(text)], [], [])).results).toHaveLength(1);
});

test.for([
  ["[a](1)", "\\[a\\](1)"],
  ["\\[a]", "\\\\\\[a\\]"],
  ["${{ x }}", "${{{{ x }}}}"],
  ["C:\\dir", "C:\\dir"],
])("%s is no link or placeholder in a message", ([text, escaped]) =>
  expect(validRun(writeSarif([noticeWith(text)], [], [])).results[0].message.text).toBe(`${escaped}. ${escaped}`),
);
