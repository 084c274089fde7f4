import * as v from "valibot";
import type { TestResult } from "./result.ts";
import { failureFromText } from "./text-frames.ts";

const STATUSES: Record<string, TestResult["status"]> = { ok: "passed", failed: "failed", ignored: "skipped" };

function resultOf(id: string, word: string, output: string, inOracle: boolean): TestResult | [] {
  const status = STATUSES[word.toLowerCase()];
  if (status === undefined) return [];
  // What the test printed before it panicked, and its thread's name, must not pass for the reason of its failure.
  const message = output
    .replace(/^[\s\S]*^thread '.*?'( \(\d+\))? (?=panicked)/m, "")
    .replace(/^note: run with .*/gm, "");
  const failure = status === "failed" ? failureFromText(message.trim()) : undefined;
  return { id, aliases: id.split("::").slice(-1), inOracle, status, ...(failure && { failure }) };
}

const Event = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    type: v.literal("test"),
    name: v.string(),
    event: v.string(),
    stdout: v.optional(v.string(), ""),
    message: v.optional(v.string(), ""),
  }),
);

/** What a Rust test binary prints under `--format json`. */
export const readLibtestJson = (stdout: string, isInOracle: (name: string) => boolean): TestResult[] =>
  stdout.split("\n").flatMap((line) => {
    const parsed = v.safeParse(Event, line);
    if (!parsed.success) return [];
    const { name, event, stdout: output, message } = parsed.output;
    return resultOf(name, event, output + message, isInOracle(name.replace(/.*::/, "")));
  });

/** What it prints by default. */
export function readLibtestLines(stdout: string): TestResult[] {
  const outputs = new Map(
    [...stdout.matchAll(/^---- (.+) stdout ----\n([\s\S]*?)(?=^---- .+ stdout ----$|^failures:$)/gm)].map(
      ([, name, output]) => [name, output],
    ),
  );
  return [...stdout.matchAll(/^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/gm)].flatMap(
    ([, name = "", word = ""]) => resultOf(name, word, outputs.get(name) ?? "", true),
  );
}
