import { posix } from "node:path";
import type { Repo } from "../repo/repo.ts";
import type { Location } from "../repo/source.ts";

import { derivedFrom, isKnown, Unknown } from "./value.ts";

/** Where the CI system puts the checkout. Run-time paths are absolute, below or beside it. */
export const WORKSPACE_ROOT = "/workspace";

export const HOME = "/~";

export function resolvePath(cwd: string, path: string): string {
  // A Windows drive and the home folder are places beside the workspace.
  const slashed = path.replaceAll("\\", "/").replace(/^(?=[a-z]:\/|~(\/|$))/i, "/");
  if (slashed === "." || slashed === "") return cwd;
  const isRooted = slashed.startsWith("/") || !isKnown(slashed.charAt(0));
  // `..` must not cancel a part that is unknown.
  const joined = isRooted ? slashed : `${cwd}/${slashed}`;
  return isKnown(joined) && /\/\.{0,2}(\/|$)/.test(joined) ? posix.resolve(joined) : joined;
}

const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** Facts about the job so far that a later command's meaning depends on. */
export type Fact =
  /** Something was compiled, packaged or installed from the repository. */
  | "built"
  /** Something ran that may have made files which the repository does not hold. */
  | "generated"
  /** A model ran, and may have written any file that the repository does not hold. */
  | "model-ran"
  /** `git add` or its like has hidden the working tree's changes from a plain `git diff`. */
  | "staged"
  /** The working tree's changes have been thrown away. */
  | "reverted"
  /** `git add` has run. */
  | "added"
  | "downloaded"
  /** The file or folder at this absolute path was checked out from another revision. */
  | `restored ${string}`
  | "restored"
  /** The checkout in this folder was switched to the base branch, and holds nothing of the change. */
  | `on-base ${string}`
  /** An empty folder was made at this absolute path. */
  | `made ${string}`
  /** A process was left running in the background. */
  | "started"
  /** A tool regenerated its own expected values. */
  | `rerecorded ${string}`
  /** Free for a reader to tell a later run of itself something. */
  | `reader ${string}`;

/** The machine's files as one job has left them so far: what is checked out where, and who wrote the rest. */
export class Workspace {
  /** Goes up with each new fact, so that traces that were remembered before it are not reused. */
  version = 0;
  /** The facts learnt since this was copied. */
  news = "";
  /** Each folder that holds a checkout, longest first, with the folder of this repository that it shows, if any. */
  private mounts: { folder: string; shows: string | undefined }[] = [{ folder: WORKSPACE_ROOT, shows: "" }];
  private written = new Map<string, { origin: string; at: Location }>();
  private facts = new Map<Fact, Location>();

  constructor(readonly repo: Repo) {}

  copy(): Workspace {
    const copy = new Workspace(this.repo);
    copy.mounts = this.mounts;
    copy.written = new Map(this.written);
    copy.facts = new Map(this.facts);
    return copy;
  }

  /** Makes `folder` show a folder of this repository, or with `undefined` another repository's files. */
  mount(folder: string, shows: string | undefined): void {
    if (this.mounts.some((mount) => mount.folder === folder && mount.shows === shows)) return;
    this.mounts = [{ folder, shows }, ...this.mounts.filter((mount) => mount.folder !== folder)].sort(
      (a, b) => b.folder.length - a.folder.length,
    );
    this.note(`${folder} shows ${shows}`);
  }

  /** The repository path, existing or not, that an absolute path stands for. */
  repoPath(absolute: string): string | undefined {
    const mount = isKnown(absolute) ? this.mounts.find(({ folder }) => isWithin(absolute, folder)) : undefined;
    if (mount?.shows === undefined) return undefined;
    const rest = absolute.slice(mount.folder.length + 1);
    return mount.shows && rest ? `${mount.shows}/${rest}` : mount.shows + rest;
  }

  /** The folder of the checkout that holds an absolute path. */
  checkoutOf(absolute: string): string | undefined {
    return this.mounts.find(({ folder }) => isWithin(absolute, folder))?.folder;
  }

  /** Notes that a file or folder now holds text of the given origin. */
  record(absolute: string, text: string, at: Location): void {
    const origin = derivedFrom(text);
    if (absolute.startsWith("/dev/") || this.written.get(absolute)?.origin === origin) return;
    this.written.set(absolute, { origin, at });
    this.note(`${absolute} holds ${origin}`);
  }

  /** The place that wrote this file, or a folder above it, during the job. */
  writer(absolute: string): { origin: string; at: Location } | undefined {
    for (let path = absolute; path.length > 1; path = path.slice(0, Math.max(0, path.lastIndexOf("/")))) {
      const entry = this.written.get(path);
      if (entry) return entry;
    }
    return undefined;
  }

  /** The markers for where a file's content comes from. A glob stands for what it may match. */
  originOf(absolute: string): string {
    const writer = this.writer(absolute);
    if (writer) return writer.origin;
    const fixed = absolute.replace(/\/[^/]*[*?[].*$/, "");
    const path = this.repoPath(fixed);
    const isCommitted = path !== undefined && this.repo.kind(path) && !this.repo.isIgnored(path);
    if (isCommitted && this.mayMatch(path, absolute.slice(fixed.length + 1))) return Unknown.repository;
    // A file that was found by a look at the repository, or named by a tool, has that origin.
    const named = [Unknown.repository, Unknown.report, Unknown.product].find((marker) => absolute.includes(marker));
    if (named) return named;
    if (this.facts.has("model-ran") && !this.facts.has("built")) return Unknown.model;
    return isWithin(absolute, WORKSPACE_ROOT) && this.facts.has("built") ? Unknown.product : Unknown.input;
  }

  learn(fact: Fact, at: Location): void {
    if (this.facts.has(fact)) return;
    this.facts.set(fact, at);
    this.note(`${fact} since ${at.line}`);
  }

  forget(fact: Fact): void {
    if (this.facts.delete(fact)) this.note(`not ${fact}`);
  }

  /** Where the fact became true, if it has. */
  since(fact: Fact): Location | undefined {
    return this.facts.get(fact);
  }

  /** At the root, `six*` and `*.tar.gz` may name only downloads or build output. `*.py` means sources, even while it has none. */
  private mayMatch(folder: string, glob: string): boolean {
    const [first = ""] = glob.split("/");
    const isBroad = first.startsWith("*") && !/\.(tar\.\w+|tgz|zip|whl|deb|rpm|gem|log)$/.test(first);
    if (first === "" || isBroad || !isKnown(first)) return true;
    return folder !== "" || this.repo.glob(first).length > 0;
  }

  private note(change: string): void {
    this.version++;
    this.news += `${change}\n`;
  }
}
