import { readFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { type Audit, examine } from "../audit/index.ts";
import { type MergeRules, parseMergeRules } from "../audit/merge-rules.ts";
import { InputError } from "../repo/errors.ts";
import { parseJson } from "../repo/json.ts";
import { openTree } from "../repo/open.ts";
import { fileSource } from "../repo/source.ts";

/** The flags that say what to audit. */
export interface SubjectFlags {
  rev?: string;
  rules?: string;
  rulesFrom?: string;
}

export const withSubjectFlags = (command: Command): Command =>
  command
    .option("--rev <rev>", "read this git revision in place of the folder's files")
    .option("--rules <file>", "an exported ruleset or branch protection, to tell which checks block a merge")
    .addOption(new Option("--rules-from <owner/name[@branch]>", "ask GitHub's API for those rules").conflicts("rules"));

async function mergeRulesOf({ rules, rulesFrom }: SubjectFlags): Promise<MergeRules | undefined> {
  if (rulesFrom !== undefined) {
    const { fetchMergeRules } = await import("../forge/branch-rules.ts");
    return fetchMergeRules(rulesFrom);
  }
  if (rules === undefined) return undefined;
  try {
    return parseMergeRules(parseJson(fileSource(rules, new TextDecoder().decode(readFileSync(rules)))));
  } catch (error) {
    throw new InputError(`--rules: ${error instanceof Error ? error.message : String(error)}`);
  }
}

export const auditSubject = async (folder: string, flags: SubjectFlags): Promise<Audit> =>
  examine(openTree(folder, flags.rev), { mergeRules: await mergeRulesOf(flags) });
