import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { CHECK_KINDS, classSchema } from "../probes/format.ts";

/** The roles that a model may give. The others would bear on the checks of other steps. */
export const PLAIN_ROLES = ["provision", "transport", "publish", "report", "bookkeeping"] as const;

const sentence = v.pipe(v.string(), v.nonEmpty("is empty"));

/** Flat, since some servers skip the keywords that they do not know. The reasons come first, to be written first. */
export const verdictSchema = v.object({
  argument: sentence,
  evidence: v.array(
    v.object({ path: v.string(), line: v.pipe(v.number(), v.integer()), quote: v.optional(v.string()) }),
  ),
  producer: v.string(),
  class: classSchema,
  kind: v.optional(v.picklist([...CHECK_KINDS, ...PLAIN_ROLES])),
  actorCanWrite: v.nullable(v.boolean()),
  confidence: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
});

export type Verdict = v.InferOutput<typeof verdictSchema>;

const { $schema: _, ...jsonSchema } = toJsonSchema(verdictSchema);
export const VERDICT_JSON_SCHEMA: object = jsonSchema;

/** Models write `null` for a field that they leave out. */
export const withoutNulls = (key: string, value: unknown): unknown =>
  value === null && key !== "actorCanWrite" ? undefined : value;

/** The JSON object in a model's text, which may follow its thoughts or stand in a code fence. */
export function objectIn(text: string): unknown {
  const answer = text.replace(/^\s*<think>.*?<\/think>/s, "");
  try {
    return JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1), withoutNulls);
  } catch {
    return undefined;
  }
}
