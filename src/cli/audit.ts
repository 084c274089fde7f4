import { join } from "node:path";
import type { Command } from "commander";
import type { Report } from "../audit/report.ts";
import { BASELINE_FILE, baselineText } from "../audit/waivers/read.ts";
import { count } from "../audit/wording.ts";
import { InputError } from "../repo/errors.ts";
import { toJson } from "../report/json.ts";
import { inert } from "../report/terminal.ts";
import { AUDIT_FORMATS, type Format } from "../report/formats.ts";
import { complain, deliver, openStream, type OutputFlags, reaches, terminalFor, withOutputFlags } from "./output.ts";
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

async function auditOne(folder: string, flags: AuditFlags, write: (text: string) => void): Promise<number> {
  const audit = await auditSubject(folder, flags);
  const { report } = audit;
  if (flags.writeBaseline) writeBaseline(folder, report);
  else write(await AUDIT_FORMATS[flags.format](audit, { ...terminalFor(flags.output), all: flags.all === true }));
  return Number(report.unread.length > 0 || (!flags.writeBaseline && reaches(report.findings, flags.failOn)));
}

async function auditEach(folders: readonly string[], flags: AuditFlags): Promise<number> {
  const { format, output } = flags;
  if (format !== "text" && format !== "jsonl")
    throw new InputError(`--format ${format} is for one repository; several are written as text or jsonl`);
  const stream = openStream(output);
  let status = 0;
  for (const folder of folders) {
    try {
      const write = (text: string): void =>
        stream.write(
          format === "text"
            ? `${inert(`== ${folder}`)}\n${text}\n`
            : `{"repository":${toJson([folder], 0).slice(1, -2)},${text.slice(1)}`,
        );
      status = Math.max(status, await auditOne(folder, flags, write));
    } catch (error) {
      status = complain(error);
    }
  }
  return status;
}

export function addAuditCommand(program: Command): void {
  const command = program
    .command("audit", { isDefault: true })
    .description("say for every CI step whether a defect can turn it red, and why")
    .argument("[dirs...]", "the root folder of each repository", ["."]);
  withOutputFlags(withSubjectFlags(command), Object.keys(AUDIT_FORMATS))
    .option("--all", "list every edge and finding, provisioning too")
    .option(
      "--write-baseline",
      `record today's errors and warnings in ${BASELINE_FILE}, so that only new ones are reported`,
    )
    .addHelpText("after", EXAMPLES)
    .action(async (folders: string[], flags: AuditFlags) => {
      const [only, ...others] = folders;
      process.exitCode =
        only !== undefined && others.length === 0
          ? await auditOne(only, flags, (text) => deliver(text, flags.output))
          : await auditEach(folders, flags);
    });
}
