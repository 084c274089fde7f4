import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { InputError, UnreadableFile } from "./errors.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { baseName, type EntryKind, parentPath, type Tree } from "./tree.ts";

type Entry = { real: string; stats: Stats } | { refusal: string };

const errorCode = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "");

export class FolderTree implements Tree {
  private readonly root: string;
  private readonly entries = new Map<string, Entry | undefined>();
  private readonly listings = new Map<string, ReadonlySet<string> | string>();

  constructor(folder: string) {
    try {
      this.root = realpathSync.native(folder);
    } catch (error) {
      const code = errorCode(error);
      throw new InputError(`${folder}: ${code === "ENOENT" ? "no such folder" : `cannot be opened (${code})`}`);
    }
    const stats = statSync(this.root);
    if (!stats.isDirectory()) throw new InputError(`${folder} is a file; give the repository's root folder`);
    this.entries.set("", { real: this.root, stats });
  }

  /** An entry that is refused counts as a file, so that reading it reports why. */
  kind(path: string): EntryKind | undefined {
    const entry = this.entry(path);
    if (!entry) return undefined;
    return "stats" in entry && entry.stats.isDirectory() ? "folder" : "file";
  }

  list(folder: string): readonly string[] {
    const entry = this.entry(folder);
    if (!entry || "refusal" in entry || !entry.stats.isDirectory()) return [];
    const names = this.namesIn(entry.real);
    if (typeof names === "string") throw new UnreadableFile(folder, names);
    return [...names].sort();
  }

  realPath(path: string): string | undefined {
    const entry = this.entry(path);
    return entry && "real" in entry ? relative(this.root, entry.real).replaceAll(sep, "/") : undefined;
  }

  read(path: string): Uint8Array {
    const entry = this.entry(path);
    if (!entry) throw new UnreadableFile(path, "no such file");
    if ("refusal" in entry) throw new UnreadableFile(path, entry.refusal);
    if (!entry.stats.isFile()) throw new UnreadableFile(path, "not a regular file");
    if (entry.stats.size > MAX_FILE_BYTES) throw new UnreadableFile(path, "larger than 8 MiB");
    try {
      return readFileSync(entry.real);
    } catch (error) {
      throw new UnreadableFile(path, `cannot be read (${errorCode(error)})`);
    }
  }

  /** The names in a folder, or why they cannot be had. */
  private namesIn(real: string): ReadonlySet<string> | string {
    let names = this.listings.get(real);
    try {
      names ??= new Set(readdirSync(real).filter((name) => name !== ".git"));
    } catch (error) {
      names = `cannot be listed (${errorCode(error)})`;
    }
    this.listings.set(real, names);
    return names;
  }

  private entry(path: string): Entry | undefined {
    if (!this.entries.has(path)) this.entries.set(path, this.lookUp(path));
    return this.entries.get(path);
  }

  private lookUp(path: string): Entry | undefined {
    const name = baseName(path);
    const parent = this.entry(parentPath(path));
    if (!parent || "refusal" in parent || !parent.stats.isDirectory()) return undefined;
    const names = this.namesIn(parent.real);
    if (typeof names === "string") return { refusal: `its folder ${names}` };
    // Windows and macOS would also open `makefile` for `Makefile`, and `.GIT` for `.git`.
    if (!names.has(name)) return undefined;
    const joined = join(parent.real, name);
    try {
      const stats = lstatSync(joined, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const real = stats.isSymbolicLink() ? realpathSync.native(joined) : joined;
      const inside = real === this.root || real.startsWith(this.root.endsWith(sep) ? this.root : this.root + sep);
      if (!inside || real.slice(this.root.length).split(sep).includes(".git")) {
        return { refusal: "a link that leaves the repository" };
      }
      return { real, stats: real === joined ? stats : statSync(real) };
    } catch (error) {
      const code = errorCode(error);
      if (code === "ENOENT" || code === "ELOOP") return { refusal: "a link that leads nowhere" };
      return code === "EACCES" ? { refusal: "cannot be read (EACCES)" } : undefined;
    }
  }
}
