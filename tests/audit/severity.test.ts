import { expect, test } from "vitest";
import { auditFiles, falseGreens } from "../support/audit.ts";

const job = (name, command) => `  ${name}:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ${command}\n`;

const FILES = {
  "a.test.js": "",
  "tsconfig.json": "{}",
  Makefile: "install:\n\tpytest selftest.py\n",
  "ci.sh": "make install\npytest\n",
  "selftest.py": "",
  "pyproject.toml": "[tool.autopep8]\nexit-code = true\n",
};

test.for([
  ["regenerated values", ["jest -u"], ["error expected-values-regenerated"]],
  ["regenerated values that another job compares", ["jest -u", "jest"], ["warning expected-values-regenerated"]],
  ["the self-test of an installation before the real test", ["bash ci.sh"], ["warning status-overwritten"]],
  ["output that is searched, beside another run of the tool", ["tsc -p a | (! grep -q deep) && tsc -p b"], []],
  ["a listing that the configuration makes fail", ["autopep8 --diff ."], []],
  [
    "a lock file that is refreshed and then checked",
    ["uv sync && uv lock --check"],
    ["error expected-values-regenerated"],
  ],
  ["a lock file that is kept and then checked", ["uv sync --frozen && uv lock --check"], []],
  [
    "migrations that are made and then checked",
    ["django-admin makemigrations && django-admin makemigrations --check"],
    ["error expected-values-regenerated"],
  ],
  ["migrations that are applied and then checked", ["django-admin migrate && django-admin makemigrations --check"], []],
  ["a pipe into a reader of reports", ["jest | tap-spec"], []],
])("%s", ([, commands, expected]) => {
  const jobs = [commands].flat().map((command, index) => job(`j${index}`, command));
  const report = auditFiles({ ...FILES, ".github/workflows/ci.yml": `on: pull_request\njobs:\n${jobs.join("")}` });
  expect(falseGreens(report).map((finding) => finding.replace(/ \S+$/, ""))).toEqual(expected);
});
