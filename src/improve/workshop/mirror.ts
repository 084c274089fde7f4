import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../repo/errors.ts";
import { gitEnvironment } from "../../repo/git-environment.ts";
import { git } from "../../repo/git.ts";

export interface Remote {
  readonly url: string;
  readonly token?: string;
  /** A clone that lacks the files of earlier commits. */
  readonly isPartial?: boolean;
}

export interface ChangedFile {
  readonly path: string;
  /** Afterwards; all zeros if it is deleted. */
  readonly mode: string;
  readonly isNew: boolean;
}

/** Enough for `git log` to show how a project works, at a cost that does not grow with its age. */
export const HISTORY = 50;
export const SUBMODULE_MODE = "160000";

const SETTINGS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"];
const NO_USER_SETTINGS = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", XDG_CONFIG_HOME: "/dev/null" };
const AUTHOR = ["-c", "user.name=groundwire", "-c", "user.email=groundwire@localhost"];

/** Files go in and out byte for byte, and what running tests leaves behind is no change. */
const INFO = {
  attributes: "* -text -filter -ident -working-tree-encoding\n",
  exclude: "__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n.venv/\nnode_modules/\n",
};

/**
 * Runs git in a repository that groundwire made and nothing else has touched. The user's settings count only for
 * reaching a remote.
 * @throws InputError
 */
export function ownGit(folder: string, args: readonly string[], env: object = NO_USER_SETTINGS, input = ""): Buffer {
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  const done = spawnSync("git", ["-C", folder, ...settings, ...args], {
    input,
    maxBuffer: Infinity,
    env: { ...gitEnvironment(), ...env },
  });
  if (done.status === 0) return done.stdout;
  const cause = done.error?.message ?? done.stderr.toString().trim().replaceAll(/\s+/g, " ");
  throw new InputError(`git ${args.find((arg) => /^[a-z-]+[a-z]$/.test(arg) && arg[0] !== "-")} failed: ${cause}`);
}

export function initialise(folder: string, { bare, pin }: { bare: boolean; pin: string }): void {
  const format = `--object-format=${pin.length === 40 ? "sha1" : "sha256"}`;
  ownGit("/", ["init", "--quiet", "--template=", format, ...(bare ? ["--bare"] : []), folder]);
  const info = join(folder, bare ? "" : ".git", "info");
  mkdirSync(info, { recursive: true });
  for (const [name, text] of Object.entries(INFO)) writeFileSync(join(info, name), text);
}

/** The token travels in the environment, where other users cannot read it, and goes to this address alone. */
const reaching = ({ url, token }: Remote): object => ({
  GIT_TERMINAL_PROMPT: "0",
  GIT_HTTP_LOW_SPEED_LIMIT: "1",
  GIT_HTTP_LOW_SPEED_TIME: "120",
  ...(token && {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `http.${url}.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
  }),
});

/** A bare copy of the repository. Every commit that is judged or pushed is made here, from files alone. */
export class Mirror {
  constructor(readonly folder: string) {}

  /** Fetches a ref's tip and gives its id. The caller holds the scan lock, so any lock of git's is a killed run's. */
  pin(remote: Remote, ref: string): string {
    const [, tip] =
      [...this.text(["ls-remote", "--", remote.url, ref], reaching(remote), "/").matchAll(/(\w+)\t(.+)/g)].find(
        ([, , name]) => name === ref,
      ) ?? [];
    if (tip === undefined) throw new InputError(`${remote.url} has no commit on ${ref}`);
    const known = git(this.folder, ["--git-dir=.", "show-ref", "--verify", "--hash", "refs/pin"])
      .stdout.toString()
      .trim();
    if (known === tip) return tip;
    if (known === "") initialise(this.folder, { bare: true, pin: tip });
    for (const lock of ["refs/pin.lock", "shallow.lock"]) rmSync(join(this.folder, lock), { force: true });
    const depth = remote.isPartial ? ["--depth=1"] : known === "" ? [`--depth=${HISTORY}`] : [];
    this.fetch(remote, `+${ref}:refs/pin`, depth);
    return this.text(["rev-parse", "refs/pin"]);
  }

  fetch(remote: Remote, refspec: string, more: readonly string[] = []): void {
    const options = [
      "--quiet",
      "--no-tags",
      "--no-write-fetch-head",
      "--no-recurse-submodules",
      "--update-shallow",
      "--keep",
    ];
    this.text(["fetch", ...options, ...more, "--", remote.url, refspec], reaching(remote));
  }

  /** Moves the branch only from `expected`, or makes it. To repeat a push that has landed does nothing. */
  push(remote: Remote, commit: string, branch: string, expected = ""): void {
    const ref = `refs/heads/${branch}`;
    const options = ["--quiet", "--no-follow-tags", "--no-signed", `--force-with-lease=${ref}:${expected}`];
    this.text(["push", ...options, "--", remote.url, `${commit}:${ref}`], reaching(remote));
  }

  has(commit: string): boolean {
    return git(this.folder, ["--git-dir=.", "cat-file", "-e", `${commit}^{commit}`]).ok;
  }

  /** The tree of a checkout's files. Its own `.git` may have been rigged, so git never sees that. */
  treeOf(checkout: string, start: string): string {
    // To add a submodule, git would run in it.
    const submodules = this.text(["ls-tree", "-r", "-z", start])
      .split("\0")
      .filter((row) => row.startsWith(SUBMODULE_MODE))
      .map((row) => `:(exclude,literal)${row.slice(row.indexOf("\t") + 1)}`);
    return this.withIndex(start, (env) =>
      this.text([`--git-dir=${this.folder}`, "--work-tree=.", "add", "--all", "--", ".", ...submodules], env, checkout),
    );
  }

  /** The tree of `commit`, with these files as `other` has them. */
  blend(commit: string, other: string, paths: readonly string[]): string {
    const rows = this.rawChanges(commit, other).filter(({ path }) => paths.includes(path));
    const entries = rows.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join("");
    return this.withIndex(commit, (env) => ownGit(this.folder, ["update-index", "-z", "--index-info"], env, entries));
  }

  commit(tree: string, parent: string, message: string): string {
    return this.text([...AUTHOR, "commit-tree", "-p", parent, "-m", message, tree]);
  }

  /** A rename is a deletion and an addition. */
  changes(from: string, to: string): ChangedFile[] {
    return this.rawChanges(from, to);
  }

  diff(from: string, to: string, options: readonly string[] = [], path?: string): string {
    const paths = path === undefined ? [] : [`:(literal)${path}`];
    return this.text(["diff", "--no-color", "--no-ext-diff", "--no-textconv", ...options, from, to, "--", ...paths]);
  }

  whitespaceErrors(from: string, to: string): string {
    const rules = "core.whitespace=blank-at-eol,blank-at-eof,space-before-tab,cr-at-eol";
    return git(this.folder, ["--git-dir=.", "-c", rules, "diff", "--check", "--no-color", from, to]).stdout.toString();
  }

  patch(base: string, commit: string): Buffer {
    return ownGit(this.folder, ["format-patch", "--stdout", "--binary", "--no-signature", `${base}..${commit}`]);
  }

  /** Whether `history` holds the commit, the same patch under another id, or the files as the commit left them. */
  isMerged(base: string, commit: string, history: string): boolean {
    if (history === base) return false;
    const differing = new Set(this.changes(commit, history).map(({ path }) => path));
    return (
      this.changes(base, commit).every(({ path }) => !differing.has(path)) ||
      !this.text(["cherry", history, commit, base]).includes("+")
    );
  }

  /** Without a commit, deletes it. Only a task's owner moves its ref, so a lock on that is a killed run's. */
  setRef(ref: string, commit?: string): void {
    rmSync(join(this.folder, `${ref}.lock`), { force: true });
    this.text(["update-ref", ...(commit === undefined ? ["-d", ref] : [ref, commit])]);
  }

  private rawChanges(from: string, to: string): (ChangedFile & { id: string })[] {
    const rows = this.text(["diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", from, to]);
    return [...rows.matchAll(/:\d+ (\d+) \w+ (\w+) (\w)\0([^\0]+)/g)].map(
      ([, mode = "", id = "", status, path = ""]) => ({ path, mode, id, isNew: status === "A" }),
    );
  }

  private withIndex(start: string, edit: (env: object) => unknown): string {
    const env = { ...NO_USER_SETTINGS, GIT_INDEX_FILE: join(this.folder, `index-${randomUUID()}`) };
    try {
      this.text(["read-tree", start], env);
      edit(env);
      return this.text(["write-tree"], env);
    } finally {
      rmSync(env.GIT_INDEX_FILE, { force: true });
    }
  }

  private text(args: readonly string[], env?: object, folder = this.folder): string {
    const named = folder === this.folder ? ["--git-dir=."] : [];
    return ownGit(folder, [...named, ...args], env)
      .toString()
      .trimEnd();
  }
}
