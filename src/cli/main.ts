import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };

import { addAdmitCommand } from "./admit.ts";
import { addAuditCommand } from "./audit.ts";
import { addDiffCommand } from "./diff.ts";
import { addDoctorCommand } from "./doctor.ts";
import { addDrillCommand } from "./drill.ts";
import { addExplainCommand } from "./explain.ts";
import { addFixCommand } from "./fix.ts";
import { addImproveCommand } from "./improve.ts";
import { addJudgeCommand } from "./judge.ts";
import { complain, MISUSE } from "./output.ts";
import { addProbesCommand } from "./probes.ts";
import { addProvenanceCommand } from "./provenance.ts";

export async function main(args: readonly string[]): Promise<void> {
  const program = new Command("groundwire").description(manifest.description).version(manifest.version).exitOverride();
  addAuditCommand(program);
  addExplainCommand(program);
  addFixCommand(program);
  addDiffCommand(program);
  addJudgeCommand(program);
  addProbesCommand(program);
  addDrillCommand(program);
  addAdmitCommand(program);
  addProvenanceCommand(program);
  addImproveCommand(program);
  addDoctorCommand(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    // Commander has already said what was wrong with the command line.
    process.exitCode = error instanceof CommanderError ? error.exitCode && MISUSE : complain(error);
  }
}
