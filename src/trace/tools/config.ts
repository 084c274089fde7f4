import type { Tool } from "../../catalog/entry.ts";
import type { Data } from "../../repo/data.ts";
import { orUndefined } from "../../repo/repo.ts";
import { baseName } from "../../repo/tree.ts";
import type { Call } from "../call.ts";
import { resolvePath } from "../workspace.ts";
import { expandBraces } from "./patterns.ts";

export interface ConfigPlace {
  /** Relative to the folder that the tool runs in, or to one above it. */
  readonly file: string;
  /** The keys that lead to the tool's table; none if the whole file is its own. */
  readonly table: readonly string[];
}

/** Where a tool looks for its settings, in the order in which it prefers them. */
export const configPlaces = (entry: Tool): ConfigPlace[] =>
  (entry.config ?? []).flatMap(expandBraces).map((place) => {
    const [file = "", table] = place.split("#");
    return { file, table: table?.split(".") ?? [] };
  });

/** The configuration that one call reads. */
export interface Config {
  /** Absolute. */
  readonly folder: string;
  /** Undefined if the file cannot be read without running it. */
  read(key: string): Data | undefined;
}

function configAt(call: Call, path: string, table: readonly string[]): Config {
  const folder = resolvePath(path, "..");
  return { folder, read: () => orUndefined(() => call.data(path))?.get(...table) };
}

/** The file that a flag names, else the preferred one in the nearest folder that has any. */
export function findConfig(call: Call, entry: Tool, named: string | undefined): Config | undefined {
  const places = configPlaces(entry);
  if (named !== undefined) {
    const ending = named.slice(named.lastIndexOf("."));
    const like =
      places.find(({ file }) => file === baseName(named)) ?? places.find(({ file }) => file.endsWith(ending));
    return configAt(call, call.resolve(named), like?.table ?? []);
  }
  for (let folder = call.cwd; call.repoPath(folder) !== undefined; folder = resolvePath(folder, "..")) {
    for (const { file, table } of places) {
      const path = `${folder}/${file}`;
      if (call.kind(path) !== "file") continue;
      const config = configAt(call, path, table);
      if (table.length === 0 || config.read("")) return config;
    }
  }
  return undefined;
}
