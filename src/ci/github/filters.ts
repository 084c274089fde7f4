import { escapeRegExp, tameRegExp } from "../../trace/pattern.ts";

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
