import { Arguments } from "../../arguments.ts";
import type { Call, Reader } from "../../call.ts";
import { activity, type Trace } from "../../trace.ts";
import { traceSubcommand } from "../common/subcommands.ts";

/** Runs the program of a package that may be named with extras or a version: `ruff@0.6`, `black[jupyter]==24`. */
export function runIsolatedTool(call: Call, words: readonly string[]): Trace {
  const [requirement, ...args] = words;
  if (requirement === undefined) return activity("bookkeeping", call.program);
  const name = requirement.replace(/(?<=.)[@[=<>!~].*$/, "");
  if (name.endsWith(".py")) return call.run(["python", name, ...args]);
  return call.run(name === "build" ? ["python", "-m", "build", ...args] : [name, ...args]);
}

const PIPX_VALUED = ["--spec", "--python", "--pip-args", "--index-url", "-i", "--with", "--backend"];

const afterOptions = (args: readonly string[]): string[] =>
  new Arguments(args, { valued: PIPX_VALUED, stopAtOperand: true }).words;

export const tracePipx: Reader = (call) =>
  traceSubcommand(call, afterOptions(call.args), {
    run: (_, args) => runIsolatedTool(call, afterOptions(args)),
    "install install-all inject uninject upgrade upgrade-all upgrade-shared uninstall uninstall-all": "provision",
    "reinstall reinstall-all runpip ensurepath pin unpin interpreter": "provision",
    "list environment completions": "bookkeeping",
  });
