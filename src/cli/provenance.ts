import { type Command, Option } from "commander";
import type { ProvenanceOptions } from "../provenance/index.ts";
import { toJson } from "../report/json.ts";
import { deliver, terminalFor } from "./output.ts";

interface ProvenanceFlags extends ProvenanceOptions {
  repo: string;
  format: "text" | "json" | "markdown";
  output?: string;
}

const EXAMPLES = `
Examples:
  groundwire provenance 5f3ca13`;

async function trace(commit: string, flags: ProvenanceFlags): Promise<void> {
  const { renderProvenanceMarkdown, renderProvenanceText, traceProvenance } = await import("../provenance/index.ts");
  const result = await traceProvenance(flags.repo, commit, flags);
  const formats = {
    text: () => renderProvenanceText(result, terminalFor(flags.output)),
    json: () => toJson(result),
    markdown: () => renderProvenanceMarkdown(result),
  };
  deliver(formats[flags.format](), flags.output);
  process.exitCode = result.status === "inconclusive" ? 3 : 0;
}

export function addProvenanceCommand(program: Command): void {
  program
    .command("provenance")
    .description("say which release first holds a fix, and whether its published files come from that commit")
    .argument("<commit>", "the fix")
    .option("--repo <dir>", "the repository's root folder", ".")
    .option("--tag-prefix <prefix>", "consider only the tags that have this before their version")
    .addOption(
      new Option("--format <format>", "how to write the result").choices(["text", "json", "markdown"]).default("text"),
    )
    .option("--output <file>", "write the result to a file")
    .addHelpText("after", EXAMPLES)
    .action(trace);
}
