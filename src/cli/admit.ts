import { type Command, Option } from "commander";
import type { AdmitFlags } from "./admit-run.ts";
import { wholeNumber } from "./numbers.ts";
import { withFormats } from "./output.ts";

const EXAMPLES = `
Examples:
  groundwire admit --repair HEAD > fix.yml      propose a spec from the commit's tests
  groundwire admit --spec fix.yml --record records
  groundwire admit --baseline main --repair fix --oracle-from fix --oracle tests/test_sum.py \\
    --expect 'assert 4 == 2' --env .venv -- pytest tests/test_sum.py
  groundwire admit --spec specs/ --record records --jobs 4 --shard 1/3
  groundwire admit --sign records/fix-0123456789ab --reviewer "$(git config user.email)"`;

/** What a spec file says for itself. */
const CLAIM_FLAGS = [
  "repo",
  "baseline",
  "repair",
  "oracleFrom",
  "oracle",
  "expect",
  "at",
  "stack",
  "exception",
  "test",
  "control",
  "junit",
  "product",
  "heldOut",
];

export function addAdmitCommand(program: Command): void {
  const declared = program
    .command("admit")
    .description("say whether one protected test fails before a fix, for the stated reason, and passes after it")
    .argument("[command...]", "runs the tests; write it after --")
    .option("--repo <dir>", "the repository's root folder (default: .)")
    .option("--baseline <rev|dir>", "the code before the fix (default: the repair's parent)")
    .option("--repair <rev|dir>", "the code after it")
    .option("--oracle-from <rev|dir>", "where the tests come from (default: the repair)")
    .option("--oracle <paths...>", "the tests and fixtures to lay over both sides")
    .option("--expect <text>", "part of the message with which the baseline must fail")
    .option("--at <file:line>", "a place that the failure must come through")
    .option("--stack <places...>", "functions or places that it must come through, from the outside in")
    .option("--exception <name>", "the exception that it must be")
    .option("--test <ids...>", "the tests that must pass (default: all that the oracle holds)")
    .option("--control <ids...>", "tests that must pass on both sides")
    .option("--junit <paths...>", "where the command leaves JUnit XML")
    .option("--product <paths...>", "take these from the repair, though they look like tests or their settings")
    .option("--held-out", "record the case as one that the repair's author has not seen")
    .option("--env <dir>", "the installed dependencies (default: made from the baseline's lock file)")
    .option("--no-prepare", "without --env, use this machine's programs and install nothing")
    .option("--repeats <count>", "runs of each side (default: 3)", wholeNumber)
    .option("--timeout <seconds>", "for each run (default: 600)", wholeNumber)
    .option("--allow-refused", "let tests connect to loopback ports on which nothing listens")
    .option("--provenance", "attach the repair's first release to the record")
    .addOption(new Option("--spec <paths...>", "spec files, or folders of them").conflicts(CLAIM_FLAGS))
    .option("--record <dir>", "keep each record here, and run nothing that is recorded already")
    .option("--jobs <count>", "specs to run at once", wholeNumber)
    .option("--shard <i/n>", "run only this share of the specs")
    .addOption(
      new Option("--verify <record>", "check a record's hashes and sign-offs").conflicts(["spec", ...CLAIM_FLAGS]),
    )
    .addOption(new Option("--sign <record>", "sign a record off").conflicts(["verify", "spec", ...CLAIM_FLAGS]))
    .option("--reviewer <name>", "who signs");
  withFormats(declared, ["text", "json", "markdown"])
    .option("--output <file>", "write the result to a file")
    .addHelpText("after", EXAMPLES)
    .action(async (command: string[], flags: AdmitFlags) => {
      process.exitCode = await (await import("./admit-run.ts")).runAdmit(command, flags);
    });
}
