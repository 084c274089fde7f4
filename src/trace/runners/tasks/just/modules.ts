import { UnreadableFile } from "../../../../repo/errors.ts";
import { parentPath } from "../../../../repo/tree.ts";
import type { Call } from "../../../call.ts";
import { resolvePath } from "../../../workspace.ts";
import type { Expression } from "./expression.ts";
import { type Justfile, parseJustfile, type Recipe } from "./syntax.ts";

export const JUSTFILE_NAMES = ["justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile"];

/** A justfile together with what it imports. Paths are absolute. */
export interface Module extends Pick<Justfile, "settings" | "variables" | "aliases" | "recipes"> {
  readonly path: string;
  /** Where each submodule's file may be. */
  readonly submodules: Map<string, string[]>;
}

const literal = (expression: Expression | undefined): string | undefined =>
  expression?.kind === "text" ? expression.value : undefined;

function moduleCandidates(folder: string, name: string, given: string | undefined): string[] {
  const inside = ["mod.just", ...JUSTFILE_NAMES].map((file) => `${given ?? name}/${file}`);
  return [given ?? `${name}.just`, ...inside].map((path) => resolvePath(folder, path));
}

/** A definition in a shallower file overrides one that is imported. */
export function loadModule(call: Call, path: string): Module {
  const module: Module = {
    path,
    settings: new Map(),
    variables: new Map(),
    aliases: new Map(),
    recipes: [],
    submodules: new Map(),
  };
  const paths = new Set([path]);
  const addMissing = <T>(to: Map<string, T>, from: Iterable<readonly [string, T]>): void => {
    for (const [name, value] of from) if (!to.has(name)) to.set(name, value);
  };
  for (const current of paths) {
    const file = call.repo.parsed(call.repoPath(current) ?? "", parseJustfile);
    if (!file)
      throw new UnreadableFile(call.repoPath(current) ?? current, "it is imported, and is not in the repository");
    const folder = parentPath(current);
    addMissing(module.settings, file.settings);
    addMissing(module.variables, file.variables);
    addMissing(module.aliases, file.aliases);
    for (const [name, given] of file.modules)
      module.submodules.set(name, moduleCandidates(folder, name, literal(given)));
    module.recipes.push(...file.recipes);
    for (const { path: written, isOptional } of file.imports) {
      const imported = resolvePath(folder, literal(written) ?? "~");
      if (!isOptional || call.kind(imported) === "file") paths.add(imported);
    }
  }
  return module;
}

const PLATFORMS = ["linux", "macos", "windows", "unix", "openbsd", "freebsd", "netbsd", "dragonfly", "android"];

/** The recipe of this name for the machine's system; with no name, the default one. */
export function findRecipe({ recipes, aliases }: Module, name: string | undefined, os = "linux"): Recipe | undefined {
  const wanted = name === undefined ? undefined : (aliases.get(name) ?? name);
  const enabled = (wanted === undefined ? recipes : recipes.filter((recipe) => recipe.name === wanted)).filter(
    ({ attributes }) =>
      attributes.has(os) ||
      (os !== "windows" && attributes.has("unix")) ||
      !PLATFORMS.some((platform) => attributes.has(platform)),
  );
  if (name === undefined) return enabled.find(({ attributes }) => attributes.has("default")) ?? enabled[0];
  return enabled.findLast(({ at }) => at.path === enabled[0]?.at.path);
}
