import { type Command, Option } from "commander";
import type { ProvenanceOptions } from "../provenance/index.ts";
import { toJson } from "../report/json.ts";
import { deliver, INCONCLUSIVE, terminalFor, withFormats } from "./output.ts";

interface ProvenanceFlags extends ProvenanceOptions {
  repo: string;
  format: "text" | "json" | "markdown";
  output?: string;
}

const EXAMPLES = `
Examples:
  groundwire provenance 5f3ca13                    the first stable tag that holds it
  groundwire provenance 5f3ca13 --published        and that release's files, with their signatures
  groundwire provenance 5f3ca13 --package npm:semver --tag v7.8.2 --format json
  groundwire provenance 5f3ca13 --artifact lib-1.2.0.tar.gz --attestation lib-1.2.0.tar.gz.provenance`;

async function trace(commit: string, flags: ProvenanceFlags): Promise<void> {
  const { renderProvenanceMarkdown, renderProvenanceText, traceProvenance } = await import("../provenance/index.ts");
  const result = await traceProvenance(flags.repo, commit, flags);
  const formats = {
    text: () => renderProvenanceText(result, terminalFor(flags.output)),
    json: () => toJson(result),
    markdown: () => renderProvenanceMarkdown(result),
  };
  deliver(formats[flags.format](), flags.output);
  const outcomes = [result.verdict, result.status];
  process.exitCode = outcomes.includes("contradicted") ? 1 : outcomes.includes("inconclusive") ? INCONCLUSIVE : 0;
}

export function addProvenanceCommand(program: Command): void {
  const declared = program
    .command("provenance")
    .description("say which release first holds a fix, and whether its published files come from that commit")
    .argument("<commit>", "the fix")
    .option("--repo <dir>", "the repository's root folder", ".")
    .option("--tag-prefix <prefix>", "consider only the tags that have this before their version")
    .option("--package <npm:name|pypi:name>", "check this package's published files")
    .addOption(new Option("--published", "check the package that the repository declares").conflicts("package"))
    .option("--registry <url>", "an npm registry or a Python index, in place of the one that npm or pip has")
    .option("--artifact <file>", "check this file, offline")
    .option("--attestation <file>", "that file's attestation")
    .option("--tag <tag>", "check this release in place of the first stable one")
    .option("--source-repo <repository>", "the repository that must have signed, in place of the clone's remote")
    .option("--trusted-root <file>", "a Sigstore trusted root, in place of the bundled one")
    .option("--github-release", "ask GitHub for its tag and its record of the release");
  withFormats(declared, ["text", "json", "markdown"])
    .option("--output <file>", "write the result to a file")
    .addHelpText("after", EXAMPLES)
    .action(trace);
}
