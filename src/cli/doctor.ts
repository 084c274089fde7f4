import type { Command } from "commander";
import { toJson } from "../report/json.ts";
import { wrap } from "../report/terminal.ts";
import { deliver, terminalFor, withPlainFormat } from "./output.ts";

const EXAMPLES = `
Examples:
  groundwire doctor
  groundwire doctor --format json`;

export function addDoctorCommand(program: Command): void {
  const declared = program
    .command("doctor")
    .description("try this machine's sandbox, which admit, drill and improve need");
  withPlainFormat(declared)
    .addHelpText("after", EXAMPLES)
    .action(async ({ format }: { format: "text" | "json" }) => {
      const checks = await (await import("../sandbox/doctor.ts")).examineMachine();
      const ok = checks.every((check) => check.ok);
      const { width } = terminalFor(undefined);
      const lines = checks.flatMap((check) =>
        wrap(`${check.ok ? "ok  " : "FAIL"}  ${check.name.padEnd(15)}`, check.detail, width),
      );
      deliver(format === "json" ? toJson({ schemaVersion: 1, ok, checks }) : `${lines.join("\n")}\n`, undefined);
      process.exitCode = Number(!ok);
    });
}
