import type { Location } from "../../../repo/source.ts";
import type { Call } from "../../call.ts";
import { isKnown, Unknown } from "../../value.ts";
import { resolvePath, type Workspace, WORKSPACE_ROOT } from "../../workspace.ts";
import { JobMemory } from "../common/job-memory.ts";

/** What a configure step set up. */
export interface BuildFolder {
  /** The absolute path of the sources. */
  readonly source: string;
  /** The sources are a dependency's, which the job fetched in order to install it. */
  readonly isForeign: boolean;
  /** Where it was configured with its tests switched off. */
  readonly withoutTests?: Location;
}

const folders = new JobMemory<BuildFolder>("build folder");

export function noteConfigured(
  call: Call,
  folder: string,
  source: string,
  listFile: string,
  withoutTests?: Location,
): void {
  const path = resolvePath(call.resolve(source), listFile);
  // A source archive that the job made and unpacked is the repository's own.
  const isForeign = isKnown(path) && call.kind(path) !== "file" && call.workspace.originOf(path) !== Unknown.product;
  folders.set(call, call.resolve(folder), { source: call.resolve(source), isForeign, withoutTests });
}

export const configuredFolders = (workspace: Workspace): ReadonlyMap<string, BuildFolder> => folders.all(workspace);

/** A folder that this job did not configure is taken to build the nearest project of the repository, if there is one. */
export function findBuildFolder(call: Call, folder: string): BuildFolder | undefined {
  const path = call.resolve(folder);
  const [, configured] =
    [...configuredFolders(call.workspace)].findLast(([known]) => `${path}/`.startsWith(`${known}/`)) ?? [];
  if (configured) return configured;
  const listFile = [path, call.cwd, WORKSPACE_ROOT]
    .map((cwd) => call.with({ cwd }).findUp("CMakeLists.txt", "meson.build", "build.ninja", "BUILD.gn"))
    .find(Boolean);
  return listFile === undefined ? undefined : { source: resolvePath(listFile, ".."), isForeign: false };
}
