import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Folder, planRepairs, renderPatch } from "../../src/fix/index.ts";
import { inert } from "../../src/report/terminal.ts";
import { withFolder } from "../support/real-run.ts";
import { running, versions, WORKFLOW } from "./support.ts";

const SCRIPT = 'pytest«→ || check_status=$?»\nrm a«→\nexit "${check_status:-$?}"»';
const bytes = (text) => Buffer.from(text, "latin1");
const project = (script, name = "check.sh") => ({ [WORKFLOW]: running(`bash "${name}"`), [name]: script });

function write(root) {
  const folder = new Folder(root);
  folder.write(planRepairs(folder).files);
}

/** Each character is one byte. */
const FILES = {
  "no last line end": SCRIPT,
  CRLF: `${SCRIPT}\n`.replaceAll("\n", "\r\n"),
  "CRLF and no last line end": SCRIPT.replaceAll("\n", "\r\n"),
  "mixed line ends": `# a\r\n# b\n${SCRIPT}\n`,
  "a byte-order mark": `\xEF\xBB\xBF${SCRIPT}\n`,
  "characters of several bytes": `echo \xF0\x9F\x98\x80\xC3\xA9; ${SCRIPT}\n`,
  "bad UTF-8 nearby": `# caf\xE9\n\n${SCRIPT}\n`,
  "bad UTF-8 on the line": `echo \xE2\x82 \xFF; ${SCRIPT.replace("pytest", "pytest caf\xE9")}\n`,
  "a terminal escape and a workflow command": `cat <<E\n::error::\x1B[31m\nE\n${SCRIPT} # \x1B[0m`.replace(
    /(«→\nexit.*»)(.*)/,
    "$2$1",
  ),
};

test.for(Object.entries(FILES))("keeps %s, in the file and in the patch", ([, marked]) => {
  const { before, after } = versions(marked);
  const files = { ...project(bytes(before)), "z.sh": "mypy .\necho done\n" };
  files[WORKFLOW] += "      - run: bash z.sh\n";
  withFolder(files, (root) => {
    write(root);
    expect(readFileSync(join(root, "check.sh"), "latin1")).toBe(after);
  });
  withFolder(files, (root) => {
    const patch = renderPatch(planRepairs(new Folder(root)).files);
    expect(patch.split(/\r?\n/).filter((line) => inert(line) !== line)).toEqual([]);
    execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: root, input: patch });
    expect(readFileSync(join(root, "check.sh"), "latin1")).toBe(after);
    expect(readFileSync(join(root, "z.sh"), "utf8")).toBe("mypy . || exit\necho done\n");
  });
});

test("quotes a file's name as git does", () => {
  const { before, after } = versions(SCRIPT);
  withFolder(project(before, "é suite.sh"), (root) => {
    execFileSync("git", ["apply"], { cwd: root, input: renderPatch(planRepairs(new Folder(root)).files) });
    expect(readFileSync(join(root, "é suite.sh"), "utf8")).toBe(after);
  });
});

test("keeps the file's mode, and leaves no other file", () => {
  withFolder(project(versions(SCRIPT).before), (root) => {
    chmodSync(join(root, "check.sh"), 0o751);
    write(root);
    expect(statSync(join(root, "check.sh")).mode & 0o777).toBe(0o751);
    expect(readdirSync(root).sort()).toEqual([".github", "check.sh"]);
  });
});

test("repairs the file behind a link, and keeps the link", () => {
  const { before, after } = versions(SCRIPT);
  withFolder({ [WORKFLOW]: running("bash check.sh"), "ci/real.sh": before }, (root) => {
    symlinkSync("ci/real.sh", join(root, "check.sh"));
    write(root);
    expect(readFileSync(join(root, "ci/real.sh"), "utf8")).toBe(after);
    expect(lstatSync(join(root, "check.sh")).isSymbolicLink()).toBe(true);
  });
});

test.for([
  ["check.sh", "../outside/check.sh", "check.sh"],
  ["ci", "../outside", "ci/check.sh"],
])("never writes through %s, a link that leaves the repository", ([link, target, script]) => {
  const { before } = versions(SCRIPT);
  withFolder({ [`repo/${WORKFLOW}`]: running(`bash ${script}`), "outside/check.sh": before }, (root) => {
    symlinkSync(target, join(root, "repo", link));
    write(join(root, "repo"));
    expect(readFileSync(join(root, "outside/check.sh"), "utf8")).toBe(before);
  });
});

test("writes nothing if a file has changed since it was read", () => {
  const files = { [WORKFLOW]: running("mypy . || true\nbash check.sh"), "check.sh": versions(SCRIPT).before };
  withFolder(files, (root) => {
    const folder = new Folder(root);
    const plan = planRepairs(folder);
    writeFileSync(join(root, "check.sh"), "pytest\n");
    expect(plan.files).toHaveLength(2);
    expect(() => folder.write(plan.files)).toThrow("cannot write check.sh: it has changed since it was read");
    expect(readFileSync(join(root, WORKFLOW), "utf8")).toBe(files[WORKFLOW]);
    expect(readdirSync(join(root, ".github/workflows"))).toEqual(["ci.yml"]);
  });
});
