import { Arguments } from "../../arguments.ts";
import type { Reader } from "../../call.ts";
import { activity } from "../../trace.ts";
import { checking, type Subcommands, traceSubcommand } from "../common/subcommands.ts";
import { runProgram } from "./project.ts";

const SYNTAX = { valued: ["-C", "--directory", "-P", "--project"], stopAtOperand: true };

/** https://python-poetry.org/docs/cli/, with the commands of common plugins. */
const COMMANDS: Subcommands = {
  run: (call, args) => runProgram(call, new Arguments(args, SYNTAX).words),
  poe: (call, args) => call.run(["poe", ...args]),
  "build build-project": checking("poetry", "package"),
  audit: checking("poetry", "security"),
  check: (call, args) => call.check({ tool: "poetry", kind: args.includes("--lock") ? "drift" : "lint" }),
  lock: (call, args) =>
    args.includes("--check") ? call.check({ tool: "poetry", kind: "drift" }) : activity("provision", "poetry"),
  publish: "publish",
  "install sync add remove update env config self source python export init new shell plugin bundle": "provision",
  "version dynamic-versioning show about list search cache debug": "bookkeeping",
};

export const tracePoetry: Reader = (call) => {
  const options = new Arguments(call.args, SYNTAX);
  return traceSubcommand(call.with({ cwd: options.value("-C", "--directory") }), options.words, COMMANDS);
};
