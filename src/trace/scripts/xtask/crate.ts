import { parser } from "@lezer/rust";
import { posix } from "node:path";
import type { Repo } from "../../../repo/repo.ts";
import type { Source } from "../../../repo/source.ts";
import { named, parseWith, part } from "../lezer.ts";
import { type Attributed, attributed, implementedType, type Shape, shapeOf } from "./items.ts";

export interface Module {
  readonly name: string;
  readonly source: Source;
  readonly items: readonly Attributed[];
  readonly shapes: readonly Shape[];
}

export interface Crate {
  /** The one with `main` comes first. */
  readonly modules: readonly Module[];
  /** The names of its modules and types. */
  readonly ownNames: ReadonlySet<string>;
  /** The methods that it adds to other crates' types, or that a trait gives to any type. */
  readonly extensions: ReadonlySet<string>;
}

function readModule(source: Source): Module {
  const { path } = source.locate(0);
  const stem = posix.basename(path, ".rs");
  const items = attributed(parseWith(parser, source).parts);
  const shapes = items.filter(({ piece }) => piece.name === "StructItem" || piece.name === "EnumItem").map(shapeOf);
  return { name: stem === "mod" ? posix.basename(posix.dirname(path)) : stem, source, items, shapes };
}

/** @throws UnreadableFile */
export function readCrate(repo: Repo, folder: string): Crate {
  const paths = repo.glob(posix.join(folder, "src/**/*.rs")).filter((path) => !path.includes("/src/bin/"));
  const isMain = (path: string): number => Number(path.endsWith("src/main.rs"));
  const modules = paths
    .toSorted((a, b) => isMain(b) - isMain(a))
    .flatMap((path) => repo.parsed(path, readModule) ?? []);
  const ownNames = new Set(modules.flatMap((module) => [module.name, ...module.shapes.map(({ name }) => name)]));
  const extensions = modules
    .flatMap(({ items }) => items)
    .filter(
      ({ piece }) => piece.name === "TraitItem" || (piece.name === "ImplItem" && !ownNames.has(implementedType(piece))),
    )
    .flatMap(({ piece }) => attributed(part(piece, -1).parts))
    .flatMap(({ piece }) => (named(piece, "Block") ? (named(piece, "BoundIdentifier")?.text ?? []) : []));
  return { modules, ownNames, extensions: new Set(extensions) };
}
