import { Arguments } from "../../arguments.ts";
import type { Reader } from "../../call.ts";
import { activity } from "../../trace.ts";
import { display } from "../../value.ts";
import { checking, type Subcommands, traceSubcommand } from "../common/subcommands.ts";

const STARTUP_VALUED = ["--output_base", "--output_user_root", "--bazelrc", "--host_jvm_args"];

/** `--keep_going` only defers a failure, and a test command that finds no tests fails. https://bazel.build/run/scripts */
const COMMANDS: Subcommands = {
  build: (call, args) =>
    args.includes("--nobuild") ? activity("provision", "bazel") : call.check({ tool: "bazel", kind: "compile" }),
  "test coverage": checking("bazel", "test"),
  run(call, args) {
    const [target = ""] = new Arguments(args, { valued: ["--config", "-c"] }).words;
    return call.unknown("unknown-task", `what \`bazel run ${display(target)}\` starts is decided by its build rule`);
  },
  "fetch sync vendor mod": "provision",
  "query cquery aquery info version clean shutdown dump license": "bookkeeping",
};

export const traceBazel: Reader = (call) =>
  traceSubcommand(call, new Arguments(call.args, { valued: STARTUP_VALUED, stopAtOperand: true }).words, COMMANDS);
