import { formatLocation, type Location } from "../repo/source.ts";
import { baseName } from "../repo/tree.ts";
import type { Check, CheckKind } from "../trace/trace.ts";

export const KIND_NAMES: Record<CheckKind, string> = {
  test: "tests",
  types: "types",
  lint: "lint",
  format: "formatting",
  compile: "compiles",
  package: "packages",
  docs: "docs build",
  security: "security",
  coverage: "coverage",
  compatibility: "compatibility",
  drift: "no drift",
  smoke: "smoke runs",
  assertion: "assertions",
  review: "model review",
  unknown: "not traced",
};

export const code = (text: string): string => `\`${text}\``;

/** A tool's name, with the subcommand where the name alone says little. */
export const commandName = ({ tool, argv: [, word = ""] }: Pick<Check, "tool" | "argv">): string =>
  /^(go|cargo|git|dotnet|docker|npm|pnpm|yarn|terraform|swift|dart|mix)$/.test(tool) && /^[a-z][a-z-]+$/.test(word)
    ? `${tool} ${word}`
    : tool;

export const count = (number: number, noun: string, plural = `${noun}s`): string =>
  `${number} ${number === 1 ? noun : plural}`;

/** `a, b and c`, or `a, b, c and 4 more`. */
export function listOf(items: Iterable<string>, most = 4, conjunction = "and"): string {
  const all = [...new Set(items)];
  const shown = all.length > most + 1 ? [...all.slice(0, most), `${all.length - most} more`] : all;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${conjunction} ${shown.at(-1)}` : (shown[0] ?? "");
}

/** A workflow is known by its file's name alone. */
export const shortLocation = ({ path, line }: Location): string =>
  formatLocation({ path: path.startsWith(".github/workflows/") ? baseName(path) : path, line });

export const chainText = (chain: readonly Location[]): string => chain.map(shortLocation).join(" > ");

export const sentence = (clause: string): string => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
