import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../repo/errors.ts";
import { git } from "../../repo/git.ts";
import { handOver, withScratch } from "../../sandbox/index.ts";
import { entryAt } from "../../sandbox/paths.ts";
import { HISTORY, initialise, type Mirror, ownGit } from "./mirror.ts";

export interface Checkout {
  readonly commit: string;
  /** A tree or commit whose files replace the commit's, as changes that are not committed. */
  readonly files?: string;
}

/** Calls `use` with a new repository that has one commit's recent history, no remote, and no link to the mirror. */
export const withCheckout = <T>(
  mirror: Mirror,
  { commit, files }: Checkout,
  use: (folder: string) => Promise<T>,
): Promise<T> =>
  withScratch((folder) => {
    const run = (...args: string[]): string => ownGit(folder, args).toString().trim();
    initialise(folder, { bare: false, pin: commit });
    mkdirSync(join(folder, ".git/hooks"));
    const carrier = files === undefined ? [] : [mirror.commit(`${files}^{tree}`, commit, "Work in progress")];
    const options = ["--quiet", "--keep", "--no-tags", "--no-write-fetch-head", `--depth=${HISTORY}`];
    run("fetch", ...options, mirror.folder, commit, ...carrier);
    run("checkout", "--quiet", "--detach", commit);
    const head = run("rev-parse", "HEAD");
    if (head !== commit || run("rev-list", "--left-right", "--count", `${commit}...HEAD`) !== "0\t0")
      throw new InputError(`a checkout of ${commit} is at ${head}`);
    for (const tree of carrier) run("read-tree", "--reset", "-u", tree);
    handOver(folder);
    return use(folder);
  });

/** What `git init` writes, and what it takes to commit. Many of the other settings name a program to run. */
const HARMLESS_SETTING =
  /^(user|branch|advice|color|safe|init|extensions)\.|^commit\.gpgsign$|^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|autocrlf)$/;

/** How a checkout's `.git` has been rigged to run code. It is thrown away in any case, but such an agent is stopped. */
export function tamperingIn(checkout: string): string | undefined {
  const own = join(checkout, ".git");
  const [hooks, settings] = [join(own, "hooks"), join(own, "config")];
  if (!entryAt(own)?.isDirectory() || !entryAt(hooks)?.isDirectory() || !entryAt(settings)?.isFile())
    return "it replaced or removed a part of .git";
  const hook = readdirSync(hooks).find((name) => !name.endsWith(".sample"));
  if (hook !== undefined) return `it planted the git hook ${hook}`;
  const listed = git("/", ["config", "--file", "-", "--no-includes", "--name-only", "--list"], readFileSync(settings));
  const setting = listed.stdout
    .toString()
    .split("\n")
    .find((name) => name && !HARMLESS_SETTING.test(name));
  return setting && `it set ${setting} in .git/config`;
}
