import { posix } from "node:path";
import { orUndefined } from "../../../repo/repo.ts";
import type { Call } from "../../call.ts";

const ENDINGS = [
  "",
  ".js",
  ".ts",
  ".mjs",
  ".cjs",
  ".mts",
  ".cts",
  ".tsx",
  ".json",
  "/index.js",
  "/index.ts",
  "/index.mjs",
];

/** The file that a path without its ending stands for. TypeScript names a `.ts` file by its compiled `.js` twin. */
export const findModule = (call: Call, path: string): string | undefined =>
  [...ENDINGS.map((ending) => path + ending), path.replace(/\.([cm]?)js$/, ".$1ts")].find(
    (file) => call.kind(file) === "file",
  );

/** Whether a package name means this repository's own code, to a script in `folder`. */
export function isOwnPackage(call: Call, folder: string, name: string): boolean {
  for (let at = folder; call.repoPath(at) !== undefined && at !== "/"; at = posix.dirname(at)) {
    const manifest = orUndefined(() => call.data(`${at}/package.json`));
    const range = manifest?.get("dependencies", name) ?? manifest?.get("devDependencies", name);
    if (manifest?.get("name")?.text() === name || /^(workspace|file|link):/.test(range?.text() ?? "")) return true;
    const member = manifest && orUndefined(() => call.data(`${at}/packages/${posix.basename(name)}/package.json`));
    if (member?.get("name")?.text() === name) return true;
  }
  return false;
}
