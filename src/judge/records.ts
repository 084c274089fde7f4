import * as v from "valibot";
import { requireVersion } from "../repo/format-version.ts";
import { parseJson } from "../repo/json.ts";
import { orUndefined } from "../repo/repo.ts";
import type { Source } from "../repo/source.ts";

/**
 * The record in some JSON that groundwire wrote, or none if a crash has cut it short.
 * @throws InputError if it has another version.
 */
export function recordsIn<Schema extends v.GenericSchema>(
  source: Source,
  schema: Schema,
  version: number,
): v.InferOutput<Schema>[] {
  const data = orUndefined(() => parseJson(source));
  if (data) requireVersion(data, version);
  const parsed = v.safeParse(schema, data?.plain());
  return parsed.success ? [parsed.output] : [];
}
