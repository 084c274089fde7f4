import { UnreadableFile } from "./errors.ts";
import { type EntryKind, indexFolders, type Tree } from "./tree.ts";

export class MemoryTree implements Tree {
  private readonly files: Map<string, string>;
  private readonly folders: Map<string, string[]>;

  constructor(files: Readonly<Record<string, string>>) {
    this.files = new Map(Object.entries(files));
    this.folders = indexFolders(this.files.keys());
  }

  kind(path: string): EntryKind | undefined {
    if (this.files.has(path)) return "file";
    return this.folders.has(path) ? "folder" : undefined;
  }

  list(folder: string): readonly string[] {
    return this.folders.get(folder) ?? [];
  }

  read(path: string): Uint8Array {
    const text = this.files.get(path);
    if (text === undefined) throw new UnreadableFile(path, "no such file");
    return Buffer.from(text);
  }
}
