import * as v from "valibot";
import { INSTRUCTIONS } from "./prompt.ts";
import { VERDICT_JSON_SCHEMA } from "./verdict.ts";

/** Room for a verdict, and for some thought before it. */
export const MAX_OUTPUT_TOKENS = 2048;

export interface Reply {
  /** Undefined for a refusal. */
  readonly text: string | undefined;
  readonly isCutOff: boolean;
  readonly inputTokens: number | undefined;
  readonly outputTokens: number | undefined;
}

/** One API's requests and replies. */
export interface Wire {
  readonly path: string;
  headers(key: string | undefined): Record<string, string>;
  /** The least that every server takes. */
  body(model: string, prompt: string): object;
  /** Asks for the schema and for repeatable answers. Some servers and models refuse these. */
  readonly extras: object;
  readonly reply: v.GenericSchema<unknown, Reply>;
}

const tokens = v.fallback(v.optional(v.pipe(v.number(), v.minValue(0))), undefined);
const parts = v.array(v.object({ text: v.optional(v.string()), input: v.optional(v.unknown()) }));

function textOf(content: string | v.InferOutput<typeof parts>): string {
  if (typeof content === "string") return content;
  const call = content.find(({ input }) => input !== undefined);
  return call ? JSON.stringify(call.input) : content.map(({ text }) => text ?? "").join("");
}

const choice = v.object({
  message: v.object({ content: v.nullish(v.union([v.string(), parts]), ""), refusal: v.nullish(v.string()) }),
  finish_reason: v.nullish(v.string()),
});

const openai: Wire = {
  path: "/chat/completions",
  headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),
  body: (model, prompt) => ({
    model,
    messages: [
      { role: "system", content: INSTRUCTIONS },
      { role: "user", content: prompt },
    ],
  }),
  extras: {
    temperature: 0,
    max_tokens: MAX_OUTPUT_TOKENS,
    response_format: { type: "json_schema", json_schema: { name: "verdict", schema: VERDICT_JSON_SCHEMA } },
  },
  reply: v.pipe(
    v.object({
      choices: v.tuple([choice]),
      usage: v.nullish(v.object({ prompt_tokens: tokens, completion_tokens: tokens })),
    }),
    v.transform(({ choices: [{ message, finish_reason }], usage }) => ({
      text: message.refusal || finish_reason === "content_filter" ? undefined : textOf(message.content),
      isCutOff: finish_reason === "length",
      inputTokens: usage?.prompt_tokens,
      outputTokens: usage?.completion_tokens,
    })),
  ),
};

const anthropic: Wire = {
  path: "/messages",
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key ? { "x-api-key": key } : {}) }),
  body: (model, prompt) => ({
    model,
    max_tokens: MAX_OUTPUT_TOKENS,
    system: INSTRUCTIONS,
    messages: [{ role: "user", content: prompt }],
  }),
  extras: {
    temperature: 0,
    tools: [{ name: "verdict", description: "Records the verdict.", input_schema: VERDICT_JSON_SCHEMA }],
    tool_choice: { type: "tool", name: "verdict" },
  },
  reply: v.pipe(
    v.object({
      content: parts,
      stop_reason: v.nullish(v.string()),
      usage: v.nullish(v.object({ input_tokens: tokens, output_tokens: tokens })),
    }),
    v.transform(({ content, stop_reason, usage }) => ({
      text: stop_reason === "refusal" ? undefined : textOf(content),
      isCutOff: stop_reason === "max_tokens",
      inputTokens: usage?.input_tokens,
      outputTokens: usage?.output_tokens,
    })),
  ),
};

export const WIRES = { openai, anthropic };
