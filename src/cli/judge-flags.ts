import { type Command, Option } from "commander";
import type { Audit } from "../audit/index.ts";
import type { Hearing, Inquiry } from "../judge/index.ts";
import { inert } from "../report/terminal.ts";
import { largeNumber, wholeNumber } from "./numbers.ts";

export interface JudgeFlags {
  judge?: boolean;
  judged?: boolean;
  judgeUrl?: string;
  judgeModel?: string;
  judgeApi?: Hearing["api"];
  judgeBudget?: number;
  judgeConcurrency?: number;
  judgeTimeout?: number;
  judgeAfresh?: boolean;
}

/** The flags that say which model to ask, and how much. */
export const withModelFlags = (command: Command): Command =>
  command
    .option("--judge-url <url>", "a model's API, to be asked about what tracing leaves open")
    .option("--judge-model <name>", "the model's name there")
    .addOption(new Option("--judge-api <api>", "its format (default: by the address)").choices(["openai", "anthropic"]))
    .option("--judge-budget <tokens>", "the most to spend on one repository (default: 200000)", largeNumber)
    .option("--judge-concurrency <n>", "requests at once (default: 4)", wholeNumber)
    .option("--judge-timeout <seconds>", "for one request (default: 60)", wholeNumber);

export const withJudgeFlags = (command: Command): Command =>
  withModelFlags(command)
    .option("--judge", "ask the model that your settings name")
    .option("--judge-afresh", "ask again what the model has answered before")
    .addOption(
      new Option("--judged", "apply the verdicts that are stored, and ask nothing").conflicts([
        "judge",
        "judgeUrl",
        "judgeModel",
      ]),
    );

export const hearingOf = (flags: JudgeFlags): Hearing => ({
  url: flags.judgeUrl,
  model: flags.judgeModel,
  api: flags.judgeApi,
  budget: flags.judgeBudget,
  concurrency: flags.judgeConcurrency,
  timeout: flags.judgeTimeout,
  afresh: flags.judgeAfresh,
});

/** Settings alone never start a request. */
export const wantsJudge = ({ judge, judged, judgeUrl, judgeModel }: JudgeFlags): boolean =>
  (judge ?? judged ?? judgeUrl ?? judgeModel) !== undefined;

export const warn = (message: string): void => void process.stderr.write(`groundwire: ${inert(message)}\n`);

export async function judgedAudit(folder: string, inquiry: Inquiry, flags: JudgeFlags): Promise<Audit> {
  const { judgeReport, recalledReport } = await import("../judge/index.ts");
  const report = flags.judged ? recalledReport(inquiry) : await judgeReport(inquiry, hearingOf(flags), folder, warn);
  return { ...inquiry.audit, report };
}
