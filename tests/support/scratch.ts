import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROJECT } from "./cli.ts";
import { writeFiles } from "./real-run.ts";

export const CI = ".github/workflows/ci.yml";

/** A workflow with one step for each command, from line 6 on. */
export const workflow = (...runs) =>
  `on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n${runs.map((run) => `      - run: ${run}\n`).join("")}`;

/** A folder that holds `files` until the test ends. */
export function scratch(context, files = {}) {
  const root = mkdtempSync(join(tmpdir(), "groundwire-test-"));
  context.onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  writeFiles(root, files);
  return root;
}

/** Runs the built command in `root`, which also holds its cache. It does not block, so a test may serve it. */
export const runIn = (root, args, { env = {}, input = "", nodeFlags = [], timeout = 0 } = {}) =>
  new Promise((resolve) => {
    const options = {
      cwd: root,
      env: { ...process.env, NO_COLOR: "1", XDG_CACHE_HOME: join(root, "cache"), ...env },
      maxBuffer: Infinity,
      timeout,
    };
    const argv = [...nodeFlags, join(PROJECT, "dist", "groundwire.cjs"), ...args];
    const child = execFile(process.execPath, argv, options, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin.end(input);
  });

export const reportsIn = (jsonl) => jsonl.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
