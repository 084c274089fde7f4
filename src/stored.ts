import { readFileSync, statSync } from "node:fs";
import * as v from "valibot";
import { InputError } from "./repo/errors.ts";

/**
 * A JSON file that groundwire wrote earlier, and its bytes. `field` holds its format's version.
 * @throws InputError if it is absent, of another version, or damaged.
 */
export function readVersioned<Schema extends v.GenericSchema>(
  path: string,
  field: string,
  known: number,
  schema: Schema,
): [v.InferOutput<Schema>, Buffer] {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry || entry.isDirectory()) throw new InputError(`${path} is ${entry ? "a folder" : "not there"}`);
  const content = readFileSync(path);
  const json = v.safeParse(
    v.pipe(v.string(), v.parseJson(), v.looseObject({ [field]: v.number() })),
    new TextDecoder().decode(content),
  );
  if (json.success && json.output[field] !== known)
    throw new InputError(
      `${path}: format version ${String(json.output[field])} is not known; this groundwire reads version ${known}`,
    );
  if (!json.success || !v.is(schema, json.output))
    throw new InputError(`${path} is damaged, or is another kind of file`);
  return [json.output, content];
}
