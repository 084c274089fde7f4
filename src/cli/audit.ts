import { join } from "node:path";
import type { Command } from "commander";
import type { Report } from "../audit/report.ts";
import { BASELINE_FILE, baselineText } from "../audit/waivers/read.ts";
import { count } from "../audit/wording.ts";
import { AUDIT_FORMATS, type Format } from "../report/formats.ts";
import { deliver, type OutputFlags, reaches, terminalFor, withOutputFlags } from "./output.ts";
import { auditSubject, type SubjectFlags, withSubjectFlags } from "./subject.ts";

interface AuditFlags extends SubjectFlags, OutputFlags<Format> {
  all?: boolean;
  writeBaseline?: boolean;
}

const EXAMPLES = `
Examples:
  groundwire audit
  groundwire audit ../other --rev origin/main --format json
  groundwire audit --rules ruleset.json --format html --output report.html`;

/** What the old baseline still hides stays in, and what is fixed drops out. */
function writeBaseline(folder: string, { findings, waivers }: Report): void {
  const kept = waivers
    .filter(({ source }) => source === "baseline")
    .flatMap(({ rule, hides }) => hides.map((fingerprint) => ({ rule, fingerprint })));
  const entries = [...kept, ...findings.filter(({ severity }) => severity !== "note")].sort((a, b) =>
    a.fingerprint < b.fingerprint ? -1 : 1,
  );
  const path = join(folder, BASELINE_FILE);
  deliver(baselineText(entries), path);
  process.stderr.write(`Wrote ${count(entries.length, "finding")} to ${path}.\n`);
}

export function addAuditCommand(program: Command): void {
  const command = program
    .command("audit", { isDefault: true })
    .description("say for every CI step whether a defect can turn it red, and why")
    .argument("[dir]", "the repository's root folder", ".");
  withOutputFlags(withSubjectFlags(command), Object.keys(AUDIT_FORMATS))
    .option("--all", "list every edge and finding, provisioning too")
    .option(
      "--write-baseline",
      `record today's errors and warnings in ${BASELINE_FILE}, so that only new ones are reported`,
    )
    .addHelpText("after", EXAMPLES)
    .action(async (folder: string, flags: AuditFlags) => {
      const audit = await auditSubject(folder, flags);
      if (flags.writeBaseline) return writeBaseline(folder, audit.report);
      deliver(
        await AUDIT_FORMATS[flags.format](audit, { ...terminalFor(flags.output), all: flags.all === true }),
        flags.output,
      );
      process.exitCode = Number(audit.report.unread.length > 0 || reaches(audit.report.findings, flags.failOn));
    });
}
