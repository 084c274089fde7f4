import { parseToml } from "../../../repo/toml.ts";
import { Arguments } from "../../arguments.ts";
import type { Call, Reader } from "../../call.ts";
import type { Trace } from "../../trace.ts";
import { checking, type Subcommands, traceSubcommand } from "../common/subcommands.ts";
import { expandVariables, splitWords, variable } from "../common/words.ts";
import { runEntryPoint, runProgram } from "./project.ts";

const SYNTAX = { valued: ["--python", "--pypi-mirror"], stopAtOperand: true };

function run(call: Call, line: readonly string[]): Trace {
  const { words } = new Arguments(line, SYNTAX);
  const [name = "", ...args] = words;
  const found = call.findUp("Pipfile");
  const path = found === undefined ? undefined : call.repoPath(found);
  const script = path === undefined ? undefined : call.repo.parsed(path, parseToml)?.get("scripts", name);
  if (!script) return runProgram(call, words);
  const entryPoint = script.get("call");
  if (entryPoint) return runEntryPoint(call, entryPoint, args);
  const command = splitWords((script.get("cmd") ?? script).text() ?? "");
  const argv = command.map((word) => expandVariables(word, (key) => variable(call, key)));
  return call.run([...argv, ...args], { at: script.at });
}

/** https://pipenv.pypa.io/en/latest/commands.html */
const COMMANDS: Subcommands = {
  run,
  "check audit scan": checking("pipenv", "security"),
  verify: checking("pipenv", "drift"),
  "install sync lock update upgrade uninstall clean requirements shell": "provision",
  "graph scripts": "bookkeeping",
};

export const tracePipenv: Reader = (call) => traceSubcommand(call, new Arguments(call.args, SYNTAX).words, COMMANDS);
