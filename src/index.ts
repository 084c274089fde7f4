import { auditTree } from "./audit/index.ts";
import type { Report } from "./audit/report.ts";
import { FolderTree } from "./repo/folder-tree.ts";
import { GitTree } from "./repo/git-tree.ts";

export type * from "./audit/report.ts";
export { InputError } from "./repo/errors.ts";
export type { Location } from "./repo/source.ts";

export interface AuditOptions {
  /** A git revision to read in place of the files in the folder. */
  readonly rev?: string;
}

/**
 * Says, for every CI step of the repository in `folder`, whether a defect can turn it red. Runs none of its code.
 * @throws InputError if the folder or revision does not exist.
 */
export function audit(folder = ".", options: AuditOptions = {}): Report {
  return auditTree(options.rev === undefined ? new FolderTree(folder) : new GitTree(folder, options.rev));
}
