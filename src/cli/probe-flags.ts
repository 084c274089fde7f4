import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { ProbeChoice } from "../probes/load.ts";
import type { Teacher } from "../trace/reviser.ts";
import { userPath } from "../user-folders.ts";

export const withProbeFlags = (command: Command): Command =>
  command
    .option("--trust-probes", "also use the probes that the repository declares")
    .option("--no-probes", "leave out your own probes");

/** Loads no code where there can be no probe. */
export async function teacherFor(choice: ProbeChoice): Promise<Teacher | undefined> {
  const mayHave = choice.trustProbes || (choice.probes !== false && existsSync(userPath("settings", "probes")));
  return mayHave ? (await import("../probes/teacher.ts")).teacherOf(choice) : undefined;
}
