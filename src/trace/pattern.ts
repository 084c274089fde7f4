import { isKnown, knownParts, type Truth } from "./value.ts";

/** A repository's patterns could be made to backtrack for hours, so only tame ones on short text are evaluated. */
const MAX_REPEATS = 4;
const MAX_SUBJECT = 2000;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

const POSIX_CLASSES = new Map([
  ["[:space:]", "\\s"],
  ["[:blank:]", " \\t"],
  ["[:digit:]", "0-9"],
  ["[:alpha:]", "a-zA-Z"],
  ["[:alnum:]", "a-zA-Z0-9"],
  ["[:lower:]", "a-z"],
  ["[:upper:]", "A-Z"],
]);

/** A regular expression that is safe to try on `subject`, if `source` is one. */
export function tameRegExp(source: string, subject: string, flags = ""): RegExp | undefined {
  const repeats = source.replace(/\\./g, "").match(/[*+{]/g)?.length ?? 0;
  const isTame =
    repeats <= MAX_REPEATS && !/\)[*+{]/.test(source) && subject.length ** Math.max(1, repeats) <= MAX_SUBJECT ** 2;
  if (!isTame || !isKnown(source)) return undefined;
  try {
    return new RegExp(
      source.replace(/\[:\w+:\]/g, (name) => POSIX_CLASSES.get(name) ?? name),
      flags,
    );
  } catch {
    return undefined;
  }
}

/** A shell pattern, in which a backslash quotes, as the source of a regular expression. */
export const globSource = (pattern: string): string =>
  pattern.replace(/\\(.)|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\*+|./gs, (token, quoted: string | undefined) => {
    if (quoted !== undefined) return escapeRegExp(quoted);
    if (token.startsWith("*")) return ".*";
    if (token === "?") return ".";
    return token.length > 2 && token.startsWith("[") ? token.replace(/^\[!/, "[^") : escapeRegExp(token);
  });

export function matchesGlob(subject: string, pattern: string): Truth {
  if (/^\*+$/.test(pattern)) return true;
  if (/(^|[^\\])[?*+@!]\(/.test(pattern)) return undefined;
  if (isKnown(subject)) return tameRegExp(`^${globSource(pattern)}$`, subject, "s")?.test(subject);
  if (!isKnown(pattern)) return undefined;
  const [start = ""] = knownParts(subject);
  const [literal = ""] = /^(?:\\.|[^*?[\\])*/s.exec(pattern) ?? [];
  const wanted = literal.replace(/\\(.)/gs, "$1");
  if (!start.startsWith(wanted)) return wanted.startsWith(start) ? undefined : false;
  return pattern.slice(literal.length) === "*" ? true : undefined;
}

/** Whether a text is these parts in order, with any text between them. */
export function fitsParts(text: string, parts: readonly string[]): boolean {
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (parts.length === 1) return text === first;
  if (!text.startsWith(first)) return false;
  let done = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, done);
    if (found < 0) return false;
    done = found + part.length;
  }
  return text.length - last.length >= done && text.endsWith(last);
}
