import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../repo/errors.ts";
import { inert } from "../report/terminal.ts";
import { addAuditCommand } from "./audit.ts";
import { addDiffCommand } from "./diff.ts";
import { addExplainCommand } from "./explain.ts";
import { addFixCommand } from "./fix.ts";

const MISUSE = 2;

export async function main(args: readonly string[]): Promise<void> {
  const program = new Command("groundwire").description(manifest.description).version(manifest.version).exitOverride();
  addAuditCommand(program);
  addExplainCommand(program);
  addFixCommand(program);
  addDiffCommand(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : MISUSE;
    if (error instanceof CommanderError) return;
    const message = error instanceof Error ? error.message : String(error);
    process.stderr.write(`groundwire: ${error instanceof InputError ? "" : "internal error: "}${inert(message)}\n`);
    if (process.env.GROUNDWIRE_DEBUG && error instanceof Error) process.stderr.write(`${error.stack}\n`);
  }
}
