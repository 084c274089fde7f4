import { CI, workflow } from "../support/scratch.ts";

/* Short ways to write a repository around one file, and to write large files. */

export const times = (count, make, separator = "\n") =>
  Array.from({ length: count }, (_, n) => make(n)).join(separator);
export const filesOf = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)));
export const nested = (open, inner, close, depth = 5000) => open.repeat(depth) + inner + close.repeat(depth);

export const step = (run, files = {}) => ({ [CI]: workflow(JSON.stringify(run)), ...files });
export const job = (body) => ({ [CI]: `on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n${body}\n` });
export const uses = (action, files) => ({ ...job(`    steps:\n      - uses: ${action}`), ...files });
export const shell = (script) => step("bash t.sh", { "t.sh": script });
export const make = (text, files = {}) => step("make t0", { Makefile: text, ...files });
export const python = (text) => step("python check.py", { "check.py": `import subprocess, sys\n${text}\n` });
export const node = (text) =>
  step("node check.js", { "check.js": `const { execSync } = require("child_process");\n${text}\n` });
export const ruby = (text) => step("ruby check.rb", { "check.rb": `${text}\n` });
export const pwsh = (text) => step("pwsh t.ps1", { "t.ps1": text });
export const cmd = (text) => ({ ...job("    steps:\n      - { shell: cmd, run: call t.bat }"), "t.bat": text });
export const scripts = (all) => step("npm run t0", { "package.json": JSON.stringify({ scripts: all }) });
export const gitlab = (text, files = {}) => ({ ".gitlab-ci.yml": text, ...files });
export const circle = (text) => ({ ".circleci/config.yml": `version: 2.1\n${text}\n` });
export const azure = (text, files = {}) => ({ "azure-pipelines.yml": text, ...files });
export const composite = (...steps) => `runs:\n  using: composite\n  steps: [${steps.join(", ")}]\n`;
export const calling = (...files) =>
  `on: [pull_request, workflow_call]\njobs:\n${files.map((file, n) => `  j${n}: { uses: ./.github/workflows/${file} }\n`).join("")}`;

export const LEVELS = 40;
export const doubling = (level, last, separator) =>
  times(LEVELS + 1, (n) => (n < LEVELS ? level(n, n + 1) : last(n)), separator);
export const doublingFiles = (path, level, last) =>
  filesOf(LEVELS + 1, (n) => [path(n), n < LEVELS ? level(n + 1) : last]);
export const ALIAS_BOMB = `a0: &a0 [x, x]\n${times(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}\n`;
export const AXES = times(12, (n) => `k${n}: [${times(10, String, ",")}]`, ", ");
export const CIRCLE_JOB = "workflows: { w: { jobs: [j] } }\njobs: { j: { docker: [{ image: x }], steps: [c0] } }\n";
