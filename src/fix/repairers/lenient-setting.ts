import { parseTerm } from "../../trace/tools/conditions.ts";
import { findInLine, replace } from "../edit.ts";
import { candidate, type Repairer } from "../problem.ts";
import { switchesOf } from "../switches.ts";

/** The settings of build tools and task runners that say whether a failure counts. */
const RUNNER_SETTINGS = [
  "testFailureIgnore",
  "maven.test.failure.ignore",
  "ignoreFailures",
  "isIgnoreFailures",
  "ignore_outcome",
  "ignore_error",
  "ignore_fail",
  "fail_on_error",
];

const OPPOSITES: Readonly<Record<string, string>> = { true: "false", false: "true", True: "False", False: "True" };

/** Turns round a yes-or-no setting, in whatever format: `name: true`, `name = true`, `<name>true</name>`. */
export const repairLenientSetting: Repairer = (problem) => {
  const { file, at } = problem;
  const catalogued = switchesOf(problem, "verdict-off")
    .flatMap(({ when }) => when ?? [])
    .flatMap((term) => /^(?:with:|\$|config:(?:.*\.)?)([\w-]+)$/.exec(parseTerm(term).subject)?.[1] ?? []);
  return [...new Set([...catalogued, ...RUNNER_SETTINGS])].flatMap((name) => {
    const pattern = new RegExp(String.raw`(?<![\w-])${name}["']?\s*[:=>( ]\s*["']?(true|false)\b`, "di");
    const range = findInLine(file.text, at.line, pattern);
    const value = range && OPPOSITES[file.text.slice(range.pos, range.end)];
    return range && value ? candidate(problem, `set \`${name}\` to \`${value}\``, [replace(range, value)]) : [];
  });
};
