import { join } from "node:path";
import { git, resolveCommit } from "../repo/git.ts";
import { DEEPEN, isShallow } from "../repo/revisions.ts";
import { Releases } from "./releases.ts";
import type { GitAnswer, Provenance } from "./result.ts";

export { renderProvenanceMarkdown, renderProvenanceText } from "./render.ts";
export type { Provenance } from "./result.ts";

export interface ProvenanceOptions {
  /** What stands before the version in the tags to consider. By default, that of the package which the commit changes. */
  readonly tagPrefix?: string;
}

const CAVEAT =
  "Provenance is not proof of behaviour: it ties a release to a commit, and does not show that the fix works or that a build used only that source.";

/** In a shallow clone, git answers "not an ancestor" where it only cannot see. */
const SHALLOW: GitAnswer = {
  status: "inconclusive",
  fix: null,
  tagPrefixes: [],
  firstStable: null,
  previousStable: null,
  firstPrerelease: null,
  latestStable: null,
  lines: [],
  reverts: [],
  sourceVersion: null,
  notes: [`History is missing: ${DEEPEN}.`],
};

/**
 * Says which release first holds a commit. Runs none of the repository's code.
 * @throws InputError if the folder is no repository, the commit is not in it, or an option is wrong.
 */
export async function traceProvenance(
  folder: string,
  commit: string,
  options: ProvenanceOptions = {},
): Promise<Provenance> {
  if (isShallow(folder)) return { schemaVersion: 1, ...SHALLOW, caveat: CAVEAT };
  const id = resolveCommit(folder, commit);
  const top = join(folder, git(folder, ["rev-parse", "--show-cdup"]).stdout.toString().trim());
  return { schemaVersion: 1, ...new Releases(top, id, options).answer(), caveat: CAVEAT };
}
