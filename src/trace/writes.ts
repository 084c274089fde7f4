import { bounded, derivedFrom, either, Unknown } from "./value.ts";

/** The text that a process leaves in files, by absolute path. */
export type Writes = ReadonlyMap<string, string>;

/** Files through which a step hands variables and outputs to later steps. Processes only ever add to them. */
export const ENV_FILE = "/runner/commands/env";
export const OUTPUT_FILE = "/runner/commands/output";

export const isRunnerFile = (path: string): boolean => path === ENV_FILE || path === OUTPUT_FILE;

export function mergeWrites(earlier: Writes | undefined, later: Writes | undefined): Writes | undefined {
  if (!earlier || !later) return earlier ?? later;
  const merged = new Map(earlier);
  for (const [path, text] of later)
    merged.set(path, isRunnerFile(path) ? bounded((earlier.get(path) ?? "") + text) : text);
  return merged;
}

export function sameWrites(left: Writes | undefined, right: Writes | undefined): boolean {
  if (left === right) return true;
  if (!left || left.size !== right?.size) return false;
  for (const [path, text] of left) if (right.get(path) !== text) return false;
  return true;
}

/** The key under which `readAssignments` reports text that may set any name. */
export const ANY_NAME = Unknown.input;

/** The `name=value` lines and `name<<DELIMITER` blocks of a runner file. */
export function readAssignments(text: string): Map<string, string> {
  const assigned = new Map<string, string>();
  if (text === "") return assigned;
  const lines = text.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const [, name, operator, rest = ""] = /^(?:export )?([\w.-]+)(=|<<)(.*)$/.exec(line) ?? [];
    if (name === undefined) {
      if (line.trim() !== "") assigned.set(ANY_NAME, derivedFrom(line, assigned.get(ANY_NAME) ?? ""));
    } else if (operator === "=") assigned.set(name, rest);
    else {
      const end = lines.findIndex((candidate, at) => at > index && candidate.endsWith(rest));
      const body = lines.slice(index + 1, end < 0 ? undefined : end + 1).join("\n");
      assigned.set(name, body.slice(0, body.length - rest.length).replace(/\n$/, ""));
      index = end < 0 ? lines.length : end;
    }
  }
  return assigned;
}

function eitherAssignments(left: string, right: string, origin: string): string {
  const [a, b] = [readAssignments(left), readAssignments(right)];
  return [...new Set([...a.keys(), ...b.keys()])]
    .map((name) => {
      const value = either(a.get(name) ?? "", b.get(name) ?? "", origin);
      return name === ANY_NAME ? `${value}\n` : `${name}=${value.includes("\n") ? derivedFrom(value) : value}\n`;
    })
    .join("");
}

/** What is known of the files after one of two runs. `origin` is that of whatever chose between them. */
export function eitherWrites(left: Writes | undefined, right: Writes | undefined, origin: string): Writes | undefined {
  if (sameWrites(left, right)) return left;
  const joined = new Map<string, string>();
  for (const path of new Set([...(left?.keys() ?? []), ...(right?.keys() ?? [])])) {
    const [a, b] = [left?.get(path), right?.get(path)];
    if (isRunnerFile(path)) joined.set(path, eitherAssignments(a ?? "", b ?? "", origin));
    else if (a !== undefined && b !== undefined) joined.set(path, either(a, b, origin));
  }
  return joined;
}
