import { KINDS } from "../audit/rules/changes.ts";
import { code } from "../audit/wording.ts";
import { isProbeFile, REPOSITORY_PROBES } from "../probes/places.ts";
import type { Repo } from "../repo/repo.ts";
import { baseName, parentPath } from "../repo/tree.ts";
import type { Noted } from "./change.ts";

/** A probe says what counts as a check, so any edit of one needs a reader. */
export const compareProbes = (base: Repo, head: Repo, changed: readonly string[]): Noted[] =>
  changed
    .filter(
      (path) =>
        (parentPath(path) === REPOSITORY_PROBES && isProbeFile(baseName(path))) ||
        `${REPOSITORY_PROBES}/`.startsWith(`${path}/`),
    )
    .map((path) => {
      const deed = !head.kind(path) ? "deleted" : base.kind(path) ? "edited" : "added";
      return {
        kind: KINDS.probes,
        at: { path, line: 1 },
        side: deed === "deleted" ? "base" : "head",
        message: `${code(path)} is ${deed}; only the base's probes apply to this change`,
      };
    });
