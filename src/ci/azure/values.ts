import { Data } from "../../repo/data.ts";
import { equals, isKnown, type Truth, Unknown } from "../../trace/value.ts";
import { childrenOf } from "../common/data.ts";
import { isFilled } from "../common/logic.ts";

/** A context, such as `variables`, that is asked by lower-case name. */
export type Dictionary = (key: string) => Value;

/** A string may hold unknown parts, and then stands for a value of any type. `Data` is a list or a map. */
export type Value = string | number | boolean | null | Data | Dictionary | readonly Value[];

export const fromData = (data: Data | undefined): Value =>
  data === undefined ? null : typeof data.value === "object" && data.value !== null ? data : data.value;

export const fromTruth = (truth: Truth): Value => truth ?? Unknown.input;

export const isOpen = (value: Value): boolean => typeof value === "string" && !isKnown(value);

export function toText(value: Value): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string" || typeof value === "number") return String(value);
  return value === null ? "" : Unknown.input;
}

export function toTruth(value: Value): Truth {
  return typeof value === "string" ? isFilled(value) : value !== null && value !== false && value !== 0;
}

/** A list's items or a map's values; undefined for anything else. */
export function itemsOf(value: Value): readonly Value[] | undefined {
  if (!(value instanceof Data)) return typeof value === "object" && value !== null ? value : undefined;
  return childrenOf(value).map(fromData);
}

export const entryNamed = (data: Data | undefined, name: string): Data | undefined =>
  data?.get(name) ?? data?.entries().find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];

export function index(target: Value, key: Value): Value {
  if (isOpen(target) || isOpen(key) || key === "*") return Unknown.input;
  if (typeof target === "function") return target(toText(key).toLowerCase());
  if (target instanceof Data && target.isMap) return fromData(entryNamed(target, toText(key)));
  return itemsOf(target)?.[Number(toText(key))] ?? null;
}

/** The right side is converted to the type of the left, and strings are compared without regard to case. */
export function same(left: Value, right: Value): Truth {
  if (typeof left === "string") {
    const isObject = typeof right === "object" && right !== null;
    return isObject && isKnown(left) ? false : equals(left.toLowerCase(), toText(right).toLowerCase());
  }
  if (isOpen(right)) return undefined;
  if (typeof left === "boolean") return left === toTruth(right);
  if (typeof left === "number") return left === Number(typeof right === "boolean" ? right : toText(right));
  return left === right || (left === null && right === "");
}
