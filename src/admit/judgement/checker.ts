import { isDeepStrictEqual } from "node:util";
import type { TestResult } from "../results/result.ts";
import type { Corruption } from "../spec.ts";

/** What a driver emitted, beside the count of each event that it could not take back. */
export interface Emitted {
  readonly result: unknown;
  readonly events: Readonly<Record<string, number>>;
}

/** A JSON pointer's keys: RFC 6901. */
const keysOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const valueAt = (document: unknown, keys: readonly string[]): unknown =>
  keys.reduce((value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined), document);

/** Compares outside the sandbox, where only data arrives. Each expected value is one test. */
export const check = (emitted: Emitted, values: Readonly<Record<string, unknown>>): TestResult[] =>
  Object.entries(values).map(([pointer, expected]) => {
    const actual =
      valueAt(emitted, keysOf(pointer)) ?? (pointer.startsWith("/events/") ? 0 : valueAt(emitted, keysOf(pointer)));
    const named = { id: pointer, aliases: [], inOracle: true };
    if (isDeepStrictEqual(actual, expected)) return { ...named, status: "passed" };
    const message = `expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual) ?? "nothing"}`;
    // A driver that never came to a value has not shown it to be wrong.
    return {
      ...named,
      status: "failed",
      failure: { phase: actual === undefined ? "setup" : "test", message, frames: [] },
    };
  });

export function corrupt(emitted: Emitted, { set = {}, remove = [] }: Omit<Corruption, "name">): Emitted {
  const copy = structuredClone(emitted);
  const edit = (pointer: string, change: (parent: Record<string, unknown>, key: string) => unknown): void => {
    const keys = keysOf(pointer);
    const parent = valueAt(copy, keys.slice(0, -1));
    if (isContainer(parent)) change(parent, keys.at(-1) ?? "");
  };
  for (const [pointer, value] of Object.entries(set)) edit(pointer, (parent, key) => (parent[key] = value));
  for (const pointer of remove)
    edit(pointer, (parent, key) => (Array.isArray(parent) ? parent.splice(Number(key), 1) : delete parent[key]));
  return copy;
}
