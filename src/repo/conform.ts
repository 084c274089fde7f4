import * as v from "valibot";
import type { Data } from "./data.ts";
import { InputError } from "./errors.ts";
import { formatLocation } from "./source.ts";

/** `switches.0.effect: ...`, for a value that does not fit its schema. */
export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const fault = issue.expected === "never" ? "no such field" : issue.input === undefined ? "missing" : issue.message;
  const field = v.getDotPath(issue);
  return field === null ? fault : `${field}: ${fault}`;
}

/** @throws InputError that names the line and the field at fault. */
export function conform<Schema extends v.GenericSchema>(schema: Schema, data: Data): v.InferOutput<Schema> {
  const parsed = v.safeParse(schema, data.plain());
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const { at } = (issue.path ?? []).reduce<Data>(
    (outer, { key }) => (typeof key === "number" ? outer.items()[key] : outer.get(String(key))) ?? outer,
    data,
  );
  throw new InputError(`${formatLocation(at)}: ${describeIssue(issue)}`);
}
