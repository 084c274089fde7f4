import type { Data } from "../../../../repo/data.ts";
import { MAX_CALL_DEPTH } from "../../../../repo/limits.ts";
import { parentPath } from "../../../../repo/tree.ts";
import type { Call } from "../../../call.ts";
import { escapeRegExp, tameRegExp } from "../../../pattern.ts";
import { resolvePath } from "../../../workspace.ts";

export const TASKFILE_NAMES = ["", ".dist"].flatMap((dist) =>
  ["yml", "yaml"].flatMap((ending) => [`Taskfile${dist}.${ending}`, `taskfile${dist}.${ending}`]),
);

/** A Taskfile as it is included. Paths are absolute. */
export interface Taskfile {
  readonly path: string;
  readonly data: Data;
  /** Where its tasks run. */
  readonly folder: string;
  readonly parent?: Taskfile;
  /** The parent's entry for it. */
  readonly include?: Data;
}

export interface Found {
  readonly file: Taskfile;
  readonly name: string;
  readonly task: Data;
  /** What each `*` of its name stands for. */
  readonly matches: readonly string[];
}

/** The file itself, or the Taskfile in a folder. */
export const locateTaskfile = (call: Call, path: string): string | undefined =>
  [path, ...TASKFILE_NAMES.map((name) => resolvePath(path, name))].find((candidate) => call.kind(candidate) === "file");

export const lineage = (file: Taskfile): Taskfile[] => [...(file.parent ? lineage(file.parent) : []), file];

function ownTask(file: Taskfile, name: string): Found | undefined {
  const tasks = file.data.get("tasks")?.entries() ?? [];
  const exact =
    tasks.find(([key]) => key === name) ?? tasks.find(([, task]) => task.get("aliases")?.texts().includes(name));
  if (exact) return { file, name: exact[0], task: exact[1], matches: [] };
  for (const [key, task] of tasks) {
    const match = key.includes("*")
      ? tameRegExp(`^${key.split("*").map(escapeRegExp).join("(.*)")}$`, name)?.exec(name)
      : undefined;
    if (match) return { file, name, task, matches: match.slice(1) };
  }
  return undefined;
}

/** `fill` renders a template with a file's variables. */
export function findTask(
  call: Call,
  file: Taskfile,
  name: string,
  fill: (file: Taskfile, value: Data) => string,
): Found | undefined {
  call.tracer.spend();
  const own = ownTask(file, name);
  if (own || lineage(file).length > MAX_CALL_DEPTH) return own;
  for (const [namespace, include] of file.data.get("includes")?.entries() ?? []) {
    const prefix = [namespace, ...(include.get("aliases")?.texts() ?? [])].find((one) =>
      `${name}:`.startsWith(`${one}:`),
    );
    const inner =
      include.get("flatten")?.value === true ? name : prefix && (name.slice(prefix.length + 1) || "default");
    if (!inner || include.get("excludes")?.texts().includes(inner)) continue;
    const here = parentPath(file.path);
    const path = locateTaskfile(call, resolvePath(here, fill(file, include.get("taskfile") ?? include)));
    const data = path === undefined ? undefined : call.data(path);
    if (path === undefined || !data) continue;
    const dir = include.get("dir");
    const folder = dir ? resolvePath(here, fill(file, dir)) : include.isMap ? here : file.folder;
    const found = findTask(call, { path, data, folder, parent: file, include }, inner, fill);
    if (found) return found;
  }
  return undefined;
}
