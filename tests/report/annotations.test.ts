import { expect, test } from "vitest";
import { writeAnnotations } from "../../src/report/annotations.ts";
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

/** Reads a log as GitHub's runner does. */
const commandsIn = (log) =>
  [...log.matchAll(/^\s*::(\w+) ?(.*?)::(.*)$/gm)].map(([, name, properties, data]) => ({
    name,
    ...Object.fromEntries(
      properties
        .split(",")
        .map((pair) => pair.split(/=(.*)/).map((part) => part.replace(/%(0D|0A|3A|2C|25)/g, decodeURIComponent))),
    ),
    lines: data.replace(/%(0D|0A|25)/g, decodeURIComponent).split("\n"),
  }));

test("each finding is annotated at its line, the gravest first", async () => {
  const log = await write("github", example());
  const commands = commandsIn(log);
  expect(commands[2]).toEqual({
    name: "error",
    file: "scripts/lint.sh",
    line: "4",
    title: "groundwire: status-overwritten",
    lines: [
      expect.stringContaining("`mypy` cannot fail the job"),
      "Chain: ci.yml:14 > Makefile:3 > Makefile:4 > scripts/lint.sh:4 > mypy basket",
      expect.stringMatching(/^Remedy: Join/),
    ],
  });
  expect(commands.at(-1).name).toBe("notice");
  expect(log).toMatch(/^3 errors.* 7 of 7 steps/m);
});

test("a fault that several steps reach is annotated once", async () => {
  const steps = [{ run: "sh check.sh" }];
  const audit = auditOf({ [CI]: workflow({ a: job(steps), b: job(steps) }), "check.sh": "mypy .\necho done\n" });
  const errors = commandsIn(await write("github", audit)).filter(({ name }) => name === "error");
  expect(errors.map(({ lines }) => lines[2])).toEqual([expect.stringMatching(/^Also from ci\.yml:\d+$/)]);
});

test.for(HOSTILE_TEXTS)("hostile text %# starts no command of its own", async (text) => {
  const log = await write("github", auditOf(hostileFiles(text)));
  expect(commandsIn(log).map(({ name, file }) => `${name} ${file}`)).toEqual([
    "error .github/workflows/broken.yml",
    "notice Jenkinsfile",
    `error ${ODD_PATH}`,
    "error check.sh",
  ]);
  expect(log.replace(/^::/gm, "")).not.toMatch(ACTIVE);
  expect(commandsIn(writeAnnotations([noticeWith(text)], []))).toMatchObject([{ name: "warning", line: "2" }]);
});

test("what looks like an escape arrives as it was written", () => {
  const text = "a%0Ab,line=7::c%25";
  const [{ file, line, lines }] = commandsIn(writeAnnotations([noticeWith(text)], []));
  expect([file, line, lines[0]]).toEqual([text, "2", text]);
});
