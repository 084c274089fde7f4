import { FolderTree } from "./folder-tree.ts";
import { GitTree } from "./git-tree.ts";
import type { Tree } from "./tree.ts";

/** A folder's files, or with `rev` one of its git revisions. */
export const openTree = (folder: string, rev?: string): Tree =>
  rev === undefined ? new FolderTree(folder) : new GitTree(folder, rev);
