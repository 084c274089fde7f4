import { type Command, Option } from "commander";
import { type Report, SEVERITIES, type Severity } from "../audit/report.ts";
import { audit } from "../index.ts";
import { renderText } from "../report/text.ts";
import { deliver, terminalFor } from "./output.ts";

interface AuditFlags {
  rev?: string;
  format: "text" | "json";
  output?: string;
  failOn: Severity | "never";
  all?: boolean;
}

function fails(report: Report, level: AuditFlags["failOn"]): boolean {
  const failing = level === "never" ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(level) + 1);
  return report.unread.length > 0 || report.findings.some(({ severity }) => failing.includes(severity));
}

export function addAuditCommand(program: Command): void {
  program
    .command("audit", { isDefault: true })
    .description("say for every CI step whether a defect can turn it red, and why")
    .argument("[dir]", "the repository's root folder", ".")
    .option("--rev <rev>", "read this git revision in place of the folder's files")
    .addOption(new Option("--format <format>", "how to write the report").choices(["text", "json"]).default("text"))
    .option("--output <file>", "write the report to a file")
    .addOption(
      new Option("--fail-on <level>", "the least severity that gives exit status 1")
        .choices([...SEVERITIES, "never"])
        .default("error"),
    )
    .option("--all", "list every step, provisioning too")
    .addHelpText(
      "after",
      "\nExamples:\n  groundwire audit\n  groundwire audit ../other --rev origin/main --format json",
    )
    .action((folder: string, flags: AuditFlags) => {
      const report = audit(folder, { rev: flags.rev });
      const text =
        flags.format === "json"
          ? `${JSON.stringify(report, undefined, 2)}\n`
          : renderText(report, { ...terminalFor(flags.output), all: flags.all === true });
      deliver(text, flags.output);
      process.exitCode = Number(fails(report, flags.failOn));
    });
}
