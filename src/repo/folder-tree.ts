import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { InputError, UnreadableFile } from "./errors.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { baseName, type EntryKind, parentPath, type Tree } from "./tree.ts";

type Entry = { real: string; isFolder: boolean } | { refusal: string };

const errorCode = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "");

const inFolder = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

export class FolderTree implements Tree {
  private readonly root: string;
  private readonly entries = new Map<string, Entry | undefined>();
  private readonly listings = new Map<string, ReadonlyMap<string, Dirent> | string>();

  constructor(folder: string) {
    try {
      this.root = realpathSync.native(folder);
    } catch (error) {
      const code = errorCode(error);
      throw new InputError(`${folder}: ${code === "ENOENT" ? "no such folder" : `cannot be opened (${code})`}`);
    }
    if (!statSync(this.root).isDirectory())
      throw new InputError(`${folder} is a file; give the repository's root folder`);
    this.entries.set("", { real: this.root, isFolder: true });
  }

  /** An entry that is refused counts as a file, so that reading it reports why. */
  kind(path: string): EntryKind | undefined {
    const entry = this.entry(path);
    if (!entry) return undefined;
    return "real" in entry && entry.isFolder ? "folder" : "file";
  }

  list(folder: string): readonly string[] {
    const entry = this.entry(folder);
    if (!entry || "refusal" in entry || !entry.isFolder) return [];
    const names = this.namesIn(entry.real);
    if (typeof names === "string") throw new UnreadableFile(folder, names);
    return [...names.keys()].sort();
  }

  realPath(path: string): string | undefined {
    const entry = this.entry(path);
    return entry && "real" in entry ? entry.real.slice(inFolder(this.root).length).replaceAll(sep, "/") : undefined;
  }

  read(path: string): Uint8Array {
    const entry = this.entry(path);
    if (!entry) throw new UnreadableFile(path, "no such file");
    if ("refusal" in entry) throw new UnreadableFile(path, entry.refusal);
    let refusal: string;
    try {
      const stats = statSync(entry.real);
      if (stats.isFile() && stats.size <= MAX_FILE_BYTES) return readFileSync(entry.real);
      refusal = stats.isFile() ? "larger than 8 MiB" : "not a regular file";
    } catch (error) {
      refusal = `cannot be read (${errorCode(error)})`;
    }
    throw new UnreadableFile(path, refusal);
  }

  /** The names in a folder, or why they cannot be had. */
  private namesIn(real: string): ReadonlyMap<string, Dirent> | string {
    let names = this.listings.get(real);
    try {
      names ??= new Map(
        readdirSync(real, { withFileTypes: true })
          .filter(({ name }) => name !== ".git")
          .map((item) => [item.name, item]),
      );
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
    if (!parent || "refusal" in parent || !parent.isFolder) return undefined;
    const names = this.namesIn(parent.real);
    if (typeof names === "string") return { refusal: `its folder ${names}` };
    // Windows and macOS would also open `makefile` for `Makefile`, and `.GIT` for `.git`.
    const item = names.get(name);
    if (!item) return undefined;
    const joined = inFolder(parent.real) + name;
    if (!item.isSymbolicLink()) return { real: joined, isFolder: item.isDirectory() };
    try {
      const real = realpathSync.native(joined);
      const inside = real === this.root || real.startsWith(inFolder(this.root));
      if (!inside || real.slice(this.root.length).split(sep).includes(".git")) {
        return { refusal: "a link that leaves the repository" };
      }
      return { real, isFolder: statSync(real).isDirectory() };
    } catch (error) {
      const code = errorCode(error);
      if (code === "ENOENT" || code === "ELOOP") return { refusal: "a link that leads nowhere" };
      return code === "EACCES" ? { refusal: "cannot be read (EACCES)" } : undefined;
    }
  }
}
