import type { Repo } from "../../repo/repo.ts";
import type { Location } from "../../repo/source.ts";
import { escapeRegExp, tameRegExp } from "../../trace/pattern.ts";
import type { Trigger } from "../pipeline.ts";

/** In GitHub's filters `?` and `+` repeat the character before them, as in a regular expression. */
const filterSource = (pattern: string): string =>
  pattern.replace(/\*\*\/|\*\*|\[[^\]]*\]|\\?./g, (token) => {
    if (token.startsWith("*")) return token === "*" ? "[^/]*" : token === "**" ? ".*" : "(?:.*/)?";
    return token === "?" || token === "+" || token.length > 2 ? token : escapeRegExp(token.slice(-1));
  });

/** Whether a `paths`, `branches` or `tags` list takes a name in. The last pattern that matches decides. */
export function matchesFilter(patterns: readonly string[], name: string): boolean {
  const deciding = patterns.findLast((pattern) =>
    tameRegExp(`^${filterSource(pattern.replace(/^!/, ""))}$`, "")?.test(name),
  );
  return deciding !== undefined && !deciding.startsWith("!");
}

export const pathFilterOf = ({ filters }: Trigger) => filters?.get("paths") ?? filters?.get("paths-ignore");

/** Whether a change to this file alone starts the trigger. */
export function acceptsPath(trigger: Trigger, path: string): boolean {
  const filter = pathFilterOf(trigger);
  return !filter || matchesFilter(filter.patterns, path) === trigger.filters?.has("paths");
}

/** A `paths` filter that only names top-level folders which do not exist, as is left behind by a rename. */
export function deadPathFilter({ filters }: Trigger, repo: Repo): Location | undefined {
  const filter = filters?.get("paths");
  const isMissing = (pattern: string): boolean =>
    /^\w[\w.-]*\//.test(pattern) && !repo.kind(pattern.slice(0, pattern.indexOf("/")));
  return filter?.patterns.length && filter.patterns.every(isMissing) ? filter.at : undefined;
}
