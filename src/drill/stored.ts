import * as v from "valibot";
import type { Drilled } from "../audit/proofs.ts";
import { InputError } from "../repo/errors.ts";
import { resolveCommit } from "../repo/git.ts";
import { snapshotOfCommit, snapshotOfFolder } from "../sandbox/stage.ts";
import { readVersioned } from "../stored.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { DRILL_SCHEMA_VERSION, RESULTS } from "./report.ts";

const StoredDrills = v.object({
  mode: v.picklist(["stub", "real"]),
  tree: v.string(),
  drills: v.array(
    v.object({
      edge: v.string(),
      check: v.number(),
      tool: v.string(),
      outcome: v.picklist(["gates", "lost", "never_runs", "untraced"]),
      result: v.picklist(RESULTS),
      reason: v.string(),
      through: v.optional(v.object({ path: v.string(), line: v.number() })),
      assumed: v.optional(v.literal(true)),
      patch: v.optional(v.string()),
    }),
  ),
});

/** @throws InputError unless the file is a report of `drill` on the files of this folder, or of this revision. */
export function readDrills(path: string, folder: string, rev: string | undefined): Drilled {
  const [stored] = readVersioned(path, "schemaVersion", DRILL_SCHEMA_VERSION, StoredDrills);
  const { entries } =
    rev === undefined ? snapshotOfFolder(folder) : snapshotOfCommit(folder, resolveCommit(folder, rev));
  if (fingerprintOf(entries) === stored.tree) return stored;
  throw new InputError(
    `${path} is of another tree: the files of ${rev ?? folder} differ from those that were drilled. Drill again`,
  );
}
