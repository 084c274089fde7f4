import type { Command } from "commander";
import { SCHEMA_VERSION } from "../audit/report.ts";
import { RULES } from "../audit/rules/index.ts";
import type { ProbeChoice } from "../probes/load.ts";
import { InputError } from "../repo/errors.ts";
import { toJson } from "../report/json.ts";
import { deliver, type PlainFormat, terminalFor, withPlainFormat } from "./output.ts";
import { teacherFor, withProbeFlags } from "./probe-flags.ts";

interface FixFlags extends ProbeChoice, PlainFormat {
  write?: boolean;
  rule?: string[];
}

const EXAMPLES = `
Examples:
  groundwire fix
  groundwire fix --write
  groundwire fix ../other --rule pipe-loses-status > pipefail.patch`;

async function fix(path: string, { write = false, rule: rules, format, ...choice }: FixFlags): Promise<void> {
  const unknown = rules?.find((name) => !RULES.some(({ id }) => id === name));
  if (unknown !== undefined) throw new InputError(`--rule: there is no rule "${unknown}"`);
  const { Folder, planRepairs, renderAccount, renderPatch } = await import("../fix/index.ts");

  const folder = new Folder(path);
  const plan = planRepairs(folder, rules, (await teacherFor(choice))?.(folder.tree));
  if (write) folder.write(plan.files);

  const { files, repaired, left, unread } = plan;
  const patch = renderPatch(files);
  if (format === "json") {
    const changes = { written: write && files.length > 0, files: files.map((file) => file.path), patch };
    deliver(toJson({ schemaVersion: SCHEMA_VERSION, ...changes, repaired, left, unread }), undefined);
  } else {
    deliver(patch, undefined);
    process.stderr.write(renderAccount(plan, write, terminalFor(undefined).width));
  }
  process.exitCode = Number(unread.length > 0 || left.some(({ severity }) => severity === "error"));
}

export function addFixCommand(program: Command): void {
  withPlainFormat(withProbeFlags(program.command("fix")))
    .description("print the smallest patch that lets lost checks fail again")
    .argument("[dir]", "the repository's root folder", ".")
    .option("--write", "apply the patch to the files")
    .option("--rule <id...>", "repair only the findings of these rules")

    .addHelpText("after", EXAMPLES)
    .action(fix);
}
