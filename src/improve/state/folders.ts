import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { userPath } from "../../user-folders.ts";
import { LEDGER, Ledger } from "./ledger.ts";
import type { Processes } from "./processes.ts";
import { Snapshots } from "./snapshots.ts";
import { digestOf, type Task } from "./task.ts";
import { VAULT, Vault } from "./vault.ts";

export const stateRoot = (): string => userPath("state", "improve");

/** The files of the public track, or of the private one. */
export class TrackFolder {
  readonly mirror: string;

  constructor(
    readonly path: string,
    readonly isPrivate: boolean,
  ) {
    this.mirror = join(path, "mirror.git");
  }

  ledger(processes: Processes): Ledger {
    // The private mirror is made first, to try a finding's proof before it gets a task.
    const witness = this.isPrivate ? join(this.path, "logs") : this.mirror;
    return new Ledger(new Snapshots(join(this.path, "tasks"), LEDGER, witness), processes);
  }

  patch({ id }: Task): string {
    return join(this.path, "patches", `${id}.patch`);
  }

  log({ id }: Task, name: string): string {
    return join(this.path, "logs", id, `${name}.log`);
  }

  /** A private fix is on no branch, so that no `git push --all` can send it. */
  ref({ id, branch }: Task): string {
    return this.isPrivate ? `refs/private/${id}` : `refs/heads/${branch}`;
  }
}

/** All that is kept about one repository. */
export class StateFolder {
  readonly public: TrackFolder;
  readonly private: TrackFolder;
  readonly vault: Vault;
  /** A scan may have found anything, so its log is private. */
  readonly scanLog: string;

  constructor(readonly path: string) {
    this.public = new TrackFolder(path, false);
    this.private = new TrackFolder(join(path, "private"), true);
    this.vault = new Vault(new Snapshots(join(this.private.path, "findings"), VAULT, this.private.mirror));
    this.scanLog = join(this.private.path, "scan.log");
  }

  /** For work without a forge. A repository's work trees share it. */
  static local(gitFolder: string): StateFolder {
    return new StateFolder(join(stateRoot(), "local", digestOf(gitFolder)));
  }

  /** Every clone shares it. It is noted under the remote's name, for the commands that need no network. */
  static onForge(host: string, id: number, slug: string): StateFolder {
    const pointer = pointerFor(host, slug);
    mkdirSync(join(stateRoot(), host), { recursive: true, mode: 0o700 });
    writeFileSync(`${pointer}.${process.pid}`, String(id));
    renameSync(`${pointer}.${process.pid}`, pointer);
    return new StateFolder(join(stateRoot(), host, String(id)));
  }

  static lastOnForge(host: string, slug: string): StateFolder | undefined {
    const pointer = pointerFor(host, slug);
    return existsSync(pointer) ? new StateFolder(join(stateRoot(), host, readFileSync(pointer, "utf8"))) : undefined;
  }
}

const pointerFor = (host: string, slug: string): string =>
  join(stateRoot(), host, slug.toLowerCase().replace("/", "+"));
