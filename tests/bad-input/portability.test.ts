import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "../support/cli.ts";
import { CI, runIn, scratch, workflow } from "../support/scratch.ts";

/** Makes the disk answer to a name in any case, as those of Windows and macOS do. */
const FOLD_CASE = `const fs = require("node:fs"), path = require("node:path"), { readdirSync } = fs;
function fold(file) {
  if (typeof file !== "string" || !file.startsWith(__dirname + path.sep)) return file;
  const folder = fold(path.dirname(file)), name = path.basename(file);
  const names = fs.existsSync(folder) ? readdirSync(folder) : [];
  return path.join(folder, names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
}
for (const [name, real] of Object.entries(fs))
  if (/^(l?stat|readdir|readFile)Sync$/.test(name)) fs[name] = (file, options) => real(fold(file), options);
process.on("exit", () => console.error(fs.readFileSync(path.join(__dirname, "repo/T.SH"), "utf8")));`;

test("a disk that ignores case gives the same report as one that does not", async (context) => {
  const root = scratch(context, {
    "fold.cjs": FOLD_CASE,
    [`repo/${CI}`]: workflow("make", "sh T.sh", "sh .GIT/config"),
    "repo/Makefile": "a:\n\tpytest",
    "repo/t.sh": "mypy",
    "repo/.git/config": "ruff check",
  });
  const run = (nodeFlags) => runIn(root, ["repo", "--format", "json"], { nodeFlags });
  const [plain, folded] = await Promise.all([run([]), run(["--require", "./fold.cjs"])]);
  expect(folded).toEqual({ ...plain, stderr: "mypy\n" });
});

test("tracing and comparing ask nothing of the system that they run on", () => {
  const SYSTEM =
    /^import (?!\{ posix \}).* from "node:(path|os|fs|child_process)"|[^"'`]\bprocess\.(env|platform|cwd)\b[^"]|localeCompare|toLocale/m;
  const files = ["ci", "trace", "catalog", "audit", "diff"].flatMap((folder) =>
    readdirSync(join(PROJECT, "src", folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => `src/${folder}/${name}`),
  );
  // It reads the parser's WebAssembly from the installed package.
  expect(files.filter((path) => SYSTEM.test(readFileSync(join(PROJECT, path), "utf8")))).toEqual([
    "src/trace/scripts/ruby/parse.ts",
  ]);
});
