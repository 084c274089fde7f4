import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { git } from "../support/git.ts";

const START = 1_700_000_000;

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "groundwire-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A repository that lasts for one test. Each commit is an hour younger than the one before. */
export class Repository {
  folder = scratchFolder();
  clock = START;
  tips = {};

  constructor() {
    this.git("init");
  }

  git(...args) {
    return git(this.folder, ...args);
  }

  /** `files` maps paths to their text. By default the commit changes a file of its own. */
  commit(message = "Work", { files, branch = "main", from, merge, tags, time = (this.clock += 3600) } = {}) {
    const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const parent = from ?? this.tips[branch];
    const stream = [
      `commit refs/heads/${branch}\nmark :1\ncommitter test <test@example.com> ${time} +0000\n${data(message)}`,
      parent ? `from ${parent}\n` : "",
      merge ? `merge ${merge}\n` : "",
      ...Object.entries(files ?? { [`work-${this.clock}`]: message }).map(
        ([path, text]) => `M 644 inline ${path}\n${data(text)}`,
      ),
      ...(tags ?? []).map((tag) => `\nreset refs/tags/${tag}\nfrom :1\n`),
      "\nget-mark :1\n",
    ].join("");
    const id = execFileSync("git", ["-C", this.folder, "fast-import", "--quiet"], { input: stream, encoding: "utf8" });
    return (this.tips[branch] = id.trim());
  }

  release(tags, options) {
    return this.commit("Release", { tags: tags.split(" "), ...options });
  }
}
