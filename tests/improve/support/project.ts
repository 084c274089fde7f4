import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll } from "../../support/git.ts";
import { requirePrograms } from "../../support/programs.ts";
import { writeFiles } from "../../support/real-run.ts";
import { runIn, scratch } from "../../support/scratch.ts";

/** Shell, since it starts faster than anything else. */
export const FILES = {
  "src/add.sh": "echo $(($1 - $2))\n",
  "src/greet.sh": "echo Helo\n",
  "tests/add.sh": '[ "$(sh src/add.sh 2 3)" = 5 ]\n',
  "README.md": "# Sums\n",
};
export const ADD = {
  id: "add",
  title: "Add the operands",
  severity: "high",
  confidence: "high",
  paths: ["src/add.sh"],
  security: false,
  reproduce: "sh tests/add.sh",
};
export const GREET = {
  ...ADD,
  id: "greet",
  title: "Spell the greeting",
  paths: ["src/greet.sh"],
  reproduce: "sh src/greet.sh | grep -q Hello",
};
export const FIX = "sed -i 's/ - / + /' src/add.sh";

/** Every name, mode and byte below a folder, `.git` included. */
export function fingerprint(folder) {
  const hash = createHash("sha256");
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const [path, entry] = [join(folder, name), lstatSync(join(folder, name))];
    hash
      .update(`${name} ${entry.mode}`)
      .update(entry.isFile() ? readFileSync(path) : entry.isSymbolicLink() ? readlinkSync(path) : "");
  }
  return hash.digest("hex");
}

/** A repository, its state and its findings, side by side in one temporary folder. */
export function project(context, files = {}, policy = "attempts = 1") {
  requirePrograms(context, "bwrap");
  const root = scratch(context);
  const repo = join(root, "repo");
  writeFiles(repo, { ...FILES, "groundwire.toml": `[improve]\n${policy}\n`, ...files });
  const base = commitAll(repo);
  // Nothing of the caller's is passed on but PATH.
  const env = {
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
    PATH: process.env.PATH,
    HOME: join(root, "home"),
    TMPDIR: root,
    XDG_STATE_HOME: join(root, "state"),
  };
  const improve = async (...args) => {
    const done = await runIn(root, ["improve", ...args, "--repo", repo], { env });
    return { ...done, ...(done.stdout.startsWith("{") && JSON.parse(done.stdout)) };
  };
  const listing = (findings) => {
    writeFileSync(join(root, "findings.json"), JSON.stringify(findings));
    return ["--findings", join(root, "findings.json"), "--format", "json"];
  };
  const run = (findings, agent, ...flags) =>
    improve(
      "run",
      "--local",
      ...listing(findings),
      "--agent-command",
      agent,
      ...(flags.includes("--check") ? [] : ["--check", "true"]),
      ...flags,
    );
  return { root, repo, base, env, improve, listing, run };
}

export const statesOf = ({ tasks }) => Object.fromEntries(tasks.map(({ finding, state }) => [finding, state]));
