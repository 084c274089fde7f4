import { examine } from "../../src/audit/index.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { openTree } from "../../src/repo/open.ts";
import { AUDIT_FORMATS } from "../../src/report/formats.ts";

export const CI = ".github/workflows/ci.yml";

export const auditOf = (files) => examine(new MemoryTree(files));
export const example = () => examine(openTree("examples/basket"));
export const write = (format, audit) => AUDIT_FORMATS[format](audit, { colour: false, width: 120, all: false });

/** JSON is YAML too, and can hold any text. */
export const workflow = (jobs, rest = {}) => JSON.stringify({ on: "pull_request", jobs, ...rest }, undefined, 1);
export const job = (steps, rest = {}) => ({ "runs-on": "ubuntu-latest", steps, ...rest });

export const HOSTILE_TEXTS = [
  "</script><script>document.title='owned'</script>",
  "<!--<script>",
  "<img src=x onerror=\"document.title='owned'\">",
  "[click](javascript:alert(1)) ![i](x) \\[a](1) {0}",
  "https://example.com www.example.com me@example.com @someone #1 :smile: $x$",
  "a | b \\| c `d ``e ``` **f** ~~g~~ &amp;",
  "x\n::error::owned\r::warning::owned\n# heading\n```",
  "##[error]owned ##vso[task.complete] %0A%25",
  "\u001b[31m\u009b0m\u202egnp.exe \ud800",
];

/** Anything that a terminal or a CI runner would act on. */
// oxlint-disable-next-line no-control-regex
export const ACTIVE = /[\u0000-\u0009\u000b-\u001f\u007f-\u009f\u202a-\u202e]|##(vso)?\[|^\s*::/m;

export const ODD_PATH = ".github/workflows/a b,c:d%#é<i>.yml";

/** A repository with `text` in every name, in its commands and in its source lines. */
export const hostileFiles = (text) => ({
  "package.json": JSON.stringify({ name: text }),
  ".github/workflows/broken.yml": "jobs: [",
  Jenkinsfile: "",
  "check.sh": `# ${text.replaceAll("\n", "\n# ")}\nmypy .\necho done\n`,
  [ODD_PATH]: workflow(
    {
      first: job(
        [
          { name: text, run: `pytest -k '${text.replaceAll("'", `'"'"'`)}' | cat` },
          { name: "script", run: "sh check.sh" },
          { run: `'${text.replaceAll("'", "")}'` },
        ],
        { name: text },
      ),
    },
    { name: text },
  ),
});

/** A notice that comes from no audit, with `text` in each of its fields. */
export const noticeWith = (text) => ({
  rule: "check-removed",
  severity: "warning",
  message: text,
  location: { path: text, line: 2 },
  chain: [{ path: text, line: 1, label: text }],
  remedy: text,
  fingerprint: text,
  excerpt: { startLine: 1, lines: [text, text] },
  alsoFrom: [{ path: text, line: 9 }],
});
