import { type Command, Option } from "commander";
import { SCHEMA_VERSION } from "../audit/report.ts";
import { InputError } from "../repo/errors.ts";
import { AUDIT_FORMATS } from "../report/formats.ts";
import { toJson } from "../report/json.ts";
import { auditAlone, type AuditFlags } from "./audit.ts";
import { hearingOf, warn, withModelFlags } from "./judge-flags.ts";
import { deliver, type PlainFormat, show, withOutputFlags, withPlainFormat } from "./output.ts";
import { inquire, type SubjectFlags, withSubjectFlags } from "./subject.ts";

const EXAMPLES = `
Examples:
  groundwire judge --dry-run                 what would leave the machine
  groundwire judge --judge-url http://localhost:11434 --judge-model NAME
  groundwire judge export --output questions.json
  groundwire judge import answers.json && groundwire audit --judged`;

const FOLDER = "the repository's root folder";

async function ask(folder: string, flags: AuditFlags & { dryRun?: boolean }): Promise<void> {
  if (!flags.dryRun) {
    process.exitCode = await auditAlone(folder, { ...flags, judge: true });
    return;
  }
  if (flags.format !== "text" && flags.format !== "json") throw new InputError("--dry-run writes text or json");
  const { dryRun, renderDryRun } = await import("../judge/index.ts");
  const planned = dryRun(await inquire(folder, flags), hearingOf(flags));
  deliver(flags.format === "json" ? toJson(planned) : renderDryRun(planned), flags.output);
}

async function exportTo(folder: string, flags: SubjectFlags & { output?: string }): Promise<void> {
  const { exportQuestions } = await import("../judge/index.ts");
  deliver(toJson(exportQuestions(await inquire(folder, flags))), flags.output);
}

interface ImportFlags extends SubjectFlags, PlainFormat {
  repo: string;
  model?: string;
}

async function importFrom(file: string, flags: ImportFlags): Promise<void> {
  const { importFile, renderImport } = await import("../judge/index.ts");
  const imported = importFile(await inquire(flags.repo, flags), file, flags.model, flags.repo, warn);
  const { report, accepted, refused } = imported;
  show(flags, { schemaVersion: SCHEMA_VERSION, accepted, refused, judge: report.judge }, renderImport(imported));
  process.exitCode = Number(refused.length > 0);
}

async function history(flags: PlainFormat): Promise<void> {
  const { recordedRuns, renderRuns } = await import("../judge/index.ts");
  const runs = recordedRuns();
  show(flags, { schemaVersion: SCHEMA_VERSION, runs }, renderRuns(runs));
}

export function addJudgeCommand(program: Command): void {
  const judge = program
    .command("judge")
    .description("let a model or a coding agent judge the edges that tracing leaves open")
    .addHelpText("after", EXAMPLES);

  const asking = judge
    .command("ask", { isDefault: true })
    .description("audit with a model's help; `ask` may be left out")
    .argument("[dir]", FOLDER, ".")
    .option("--dry-run", "show what would be sent, and send nothing");
  withOutputFlags(withModelFlags(withSubjectFlags(asking)), Object.keys(AUDIT_FORMATS))
    .option("--judge-afresh", "ask again what the model has answered before")
    .option("--all", "list every edge and finding")
    .action(ask);

  withSubjectFlags(judge.command("export").description("write the open questions for an agent to answer"))
    .argument("[dir]", FOLDER, ".")
    .option("--output <file>", "write them to a file")
    .addOption(new Option("--format <format>", "how to write them").choices(["json"]).default("json"))
    .action(exportTo);

  withPlainFormat(withSubjectFlags(judge.command("import").description("check an agent's answers and store them")))
    .argument("<file>", "the answers; - is standard input")
    .option("--repo <dir>", FOLDER, ".")
    .option("--model <name>", "who gave them, if the file does not say")
    .action(importFrom);

  withPlainFormat(judge.command("history"))
    .description("list earlier runs: what was decided without a model, and the cost")
    .action(history);
}
