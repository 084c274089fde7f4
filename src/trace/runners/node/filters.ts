import { globMatcher } from "../../../repo/glob.ts";
import { isKnown } from "../../value.ts";
import { resolvePath } from "../../workspace.ts";
import { fitsPattern } from "../common/words.ts";
import { dependenciesOf, type Package } from "./packages.ts";

/** A scope may be left out where that is not ambiguous. */
export function named(packages: readonly Package[], pattern: string): Package[] {
  const alternatives = /^(.*)\{(.*,.*)\}(.*)$/.exec(pattern);
  const patterns = alternatives?.[2]?.split(",").map((part) => `${alternatives[1]}${part}${alternatives[3]}`) ?? [
    pattern,
  ];
  const fitting = packages.filter(({ name }) => patterns.some((one) => fitsPattern(name, one)));
  if (fitting.length > 0) return fitting;
  const unscoped = packages.filter(({ name }) => fitsPattern(name.replace(/^@[^/]+\//, ""), pattern));
  return unscoped.length === 1 ? unscoped : [];
}

export function located(packages: readonly Package[], cwd: string, glob: string): Package[] {
  const pattern = resolvePath(cwd, glob);
  if (!isKnown(pattern)) return packages.filter(({ folder }) => fitsPattern(folder, pattern));
  const matches = globMatcher([pattern], { dot: true });
  return packages.filter(({ folder }) => matches(folder));
}

function closure(start: readonly Package[], next: (from: Package) => readonly Package[]): Set<Package> {
  const reached = new Set(start);
  for (const from of reached) for (const other of next(from)) reached.add(other);
  return reached;
}

const SELECTOR = /^(\.\.\.\^?)?(.*?)(?:\{([^,]*)\})?(?:(?:\.\.\.)?\[.*\])?(\^?\.\.\.)?$/s;

/** `[ref]` picks what a change touches, and a defect touches its own package, so it rules nothing out. */
function select(packages: readonly Package[], cwd: string, selector: string): Package[] {
  const [, dependents, name = "", folder, dependencies] = SELECTOR.exec(selector) ?? [];
  const inFolder = folder === undefined ? packages : located(packages, cwd, folder);
  const isPath = name.startsWith(".");
  const own = name === "" ? inFolder : isPath ? located(inFolder, cwd, name) : named(inFolder, name);
  const above = dependents
    ? closure(own, (from) => packages.filter((other) => dependenciesOf(other, [from]).length > 0))
    : own;
  const all = dependencies ? closure([...above], (from) => dependenciesOf(from, packages)) : above;
  const dropsOwn = `${dependents}${dependencies}`.includes("^");
  return [...all].filter((member) => !dropsOwn || !own.includes(member));
}

/** The filter language that pnpm, turbo and bun share. */
export function applyFilters(packages: readonly Package[], cwd: string, filters: readonly string[]): Package[] {
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  const unwanted = filters.filter((filter) => filter.startsWith("!") && isKnown(filter) && !filter.includes("["));
  const included = new Set(wanted.length === 0 ? packages : wanted.flatMap((filter) => select(packages, cwd, filter)));
  const excluded = new Set(unwanted.flatMap((filter) => select(packages, cwd, filter.slice(1))));
  return packages.filter((member) => included.has(member) && !excluded.has(member));
}
