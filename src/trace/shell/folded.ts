import type { Command } from "unbash";
import { skipping } from "../trace.ts";
import { locate, textOf } from "./context.ts";
import { type Launch, throughHops } from "./launch.ts";

/** Commands that never take a checking tool's command line as their arguments. */
const SWALLOWS = new Set(["echo", "cd", "export", "set", "source", ".", "true"]);

/**
 * YAML joins the lines of a folded or plain scalar with spaces, so that a command on a later line becomes arguments of
 * the first. Notes the checks that are lost in this way.
 */
export function noteFoldedChecks(node: Command, { call, context }: Launch): void {
  const last = node.args.at(-1);
  if (!last || locate(context, last).line === call.at.line || textOf(context, node).includes("\n")) return;
  const words = node.args.map((word) => ({
    text: word.type === "Word" ? word.value : word.text,
    at: locate(context, word),
  }));
  const start = words.findIndex(
    ({ text, at }, index) =>
      at.line !== (words[index - 1]?.at ?? call.at).line && (SWALLOWS.has(call.program) || text === call.argv[0]),
  );
  const at = words[start]?.at;
  if (!at) return;
  const trace = call.run(
    words
      .slice(start)
      .filter((word) => word.at.line === at.line)
      .map(({ text }) => text),
    { at },
  );
  const detail = `YAML folds this line into the one above, so it is only an argument of \`${call.program}\``;
  const remedy = "Start the block with `|`, which keeps its line breaks.";
  const { checks } = skipping(throughHops(trace, context), { cause: "task-not-run", at, detail, remedy });
  context.process.experiment.settle(checks.filter(({ basis }) => basis === "tool"));
}
