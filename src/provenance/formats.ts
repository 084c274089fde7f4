import * as v from "valibot";
import { describeIssue } from "../repo/conform.ts";
import { InputError } from "../repo/errors.ts";

export const HASHES = v.object({
  sha1: v.optional(v.string()),
  sha256: v.optional(v.string()),
  sha512: v.optional(v.string()),
});

/** @throws InputError, which says of `what` where it departs from the schema. */
export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  what: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  throw new InputError(`${what} cannot be read: ${describeIssue(result.issues[0])}`);
}

export const checkedJson = <Schema extends v.GenericSchema>(
  schema: Schema,
  text: string,
  what: string,
): v.InferOutput<Schema> => checked(v.pipe(v.string(), v.parseJson(undefined, "it is not JSON"), schema), text, what);
