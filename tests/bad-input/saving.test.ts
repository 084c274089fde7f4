import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { memoised } from "../../src/collections.ts";
import { audit } from "../../src/index.ts";
import { auditFiles, classes, falseGreens } from "../support/audit.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";
import { SAMPLES } from "./samples.ts";

const mapFiles = (files, change) => Object.fromEntries(Object.entries(files).map(([path, text]) => change(path, text)));
const everyFile = (change) => (files) => mapFiles(files, (path, text) => [path, change(text)]);
const everyYaml = (change) => (files) =>
  mapFiles(files, (path, text) => [
    path,
    path.endsWith(".yml") && !/!reference|^---/m.test(text) ? change(text) : text,
  ]);
const rewritten = (options) => everyYaml((text) => stringify(parse(text, { merge: true }), options));

/** What a report says, without the places at which it says it. */
const verdicts = ({ edges, findings, unread }) => [
  unread,
  edges
    .map((edge) => [edge.kind, edge.class, edge.checks.map(({ tool, outcome }) => `${tool} ${outcome}`)].join())
    .sort(),
  findings.map(({ severity, rule }) => `${severity} ${rule}`).sort(),
];

const cleanVerdicts = memoised((files) => verdicts(auditFiles(files)));

describe.for([
  ["CRLF and a byte-order mark", everyFile((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`)],
  ["no line end at the end", everyFile((text) => text.trimEnd())],
  ["flow style", rewritten({ collectionStyle: "flow", lineWidth: 40 })],
  [
    "double-quoted keys and scalars",
    rewritten({ defaultStringType: "QUOTE_DOUBLE", lineWidth: 30, doubleQuotedMinMultiLineLength: 0 }),
  ],
  [
    "folded scalars and wide indents",
    rewritten({
      defaultStringType: "BLOCK_FOLDED",
      defaultKeyType: "PLAIN",
      lineWidth: 30,
      indent: 4,
      indentSeq: false,
    }),
  ],
  [
    "document markers and a comment in other scripts",
    everyYaml((text) => `%YAML 1.2\n--- # 検査 проверка 🙂\n${text}\n...\n`),
  ],
  [
    "workflows named .yaml",
    (files) => mapFiles(files, (path, text) => [path.replace(/(workflows\/ci|action)\.yml$/, "$1.yaml"), text]),
  ],
])("files saved with %s", ([, save]) => {
  test("give the verdicts of the clean files", () => {
    for (const [name, files] of Object.entries(SAMPLES))
      expect([name, verdicts(auditFiles(save(files)))]).toEqual([name, cleanVerdicts(files)]);
  });
});

test("anchors and merge keys give each job its own verdict", () => {
  const text = `${workflow("&test pytest | cat").replace("  a:", "  a: &job")}  b: { <<: *job, defaults: { run: { shell: bash } }, steps: [run: *test] }\n`;
  const { edges } = auditFiles({ [CI]: text });
  expect(edges.map((edge) => `${edge.job} ${edge.class}`)).toEqual(["a not_a_check", "b anchored"]);
});

test("names with spaces and in other scripts keep their lines", () => {
  const files = {
    ".github/workflows/検査 一.yml": workflow(`sh "мои файлы/é 🙂.sh"`),
    "мои файлы/é 🙂.sh": "echo '🙂🙂 テスト'\npytest\necho 終\n",
  };
  expect(falseGreens(auditFiles(files))).toEqual(["error status-overwritten мои файлы/é 🙂.sh:2"]);
});

test("a workflow and its folder may be links within the repository", (context) => {
  const repo = scratch(context, { "ci/main.txt": workflow("pytest"), "hub/workflows/.keep": "" });
  symlinkSync("hub", join(repo, ".github"));
  symlinkSync("../../ci/main.txt", join(repo, CI));
  expect(classes(audit(repo))).toEqual(["6 anchored"]);
});

test.for(["", "\uFEFF\r\n", "# on: push\n", "---\n"])("the empty workflow %j is passed over", (text) => {
  const report = auditFiles({ ".github/workflows/off.yml": text, [CI]: workflow("pytest") });
  expect([report.unread, classes(report)]).toEqual([[], ["6 anchored"]]);
});
