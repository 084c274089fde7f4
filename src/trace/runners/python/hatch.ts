import { Arguments } from "../../arguments.ts";
import type { Call, Reader } from "../../call.ts";
import { activity, allOf, type Trace } from "../../trace.ts";
import { isKnown } from "../../value.ts";
import { checking, type Subcommands, traceSubcommand, unknownTask } from "../common/subcommands.ts";
import { joinWords } from "../common/words.ts";
import { HatchEnvironment } from "./hatch-scripts.ts";

const GLOBAL_VALUED = ["-e", "--env", "-p", "--project", "--data-dir", "--cache-dir", "--config"];
const MATRIX_VALUED = ["-i", "--include", "-x", "--exclude", "-f", "--filter"];

const currentEnvironment = (call: Call): string => call.env.get("HATCH_ENV") ?? "default";

function runIn(call: Call, environment: string, [name, ...args]: readonly string[]): Trace {
  if (name === undefined) return activity("bookkeeping", "hatch");
  // What a matrix adds after the dot does not change which table is read.
  if (!isKnown(environment.replace(/\..*/, ""))) return unknownTask(call, "environment", environment);
  return new HatchEnvironment(call, environment).run(name, joinWords(args));
}

/** `hatch run [+VAR=VALUE | -VAR=VALUE]... [ENV:]COMMAND ARGS...` */
function run(call: Call, line: readonly string[]): Trace {
  const start = line.findIndex((word) => !/^[+-]/.test(word));
  const [first, ...args] = start < 0 ? [] : line.slice(start);
  const [, environment, name] = /^(?:([^:\s]*):)?(.+)$/s.exec(first ?? "") ?? [];
  return runIn(call, environment || currentEnvironment(call), name === undefined ? [] : [name, ...args]);
}

function runInEach(call: Call, line: readonly string[]): Trace {
  const args = new Arguments(line, { valued: ["-e", "--env", ...MATRIX_VALUED], stopAtOperand: true });
  const given = args.values("-e", "--env");
  return allOf((given.length > 0 ? given : [currentEnvironment(call)]).map((name) => runIn(call, name, args.words)));
}

/** A built-in command takes its own options from anywhere before `--`, and hands on the rest. */
function splitOwn(line: readonly string[], switches: readonly string[], valued: readonly string[] = []) {
  const own = new Set<string>();
  const others: string[] = [];
  for (let index = 0; index < line.length; index++) {
    const word = line[index] ?? "";
    if (word === "--") return { own, others: [...others, ...line.slice(index + 1)] };
    if (valued.includes(word)) index++;
    else if (switches.includes(word)) own.add(word);
    else if (!valued.includes(word.replace(/=.*/, ""))) others.push(word);
  }
  return { own, others };
}

function test(call: Call, line: readonly string[]): Trace {
  const { own, others } = splitOwn(
    line,
    ["--randomize", "-r", "--parallel", "-p", "--cover", "-c", "--cover-quiet", "--all", "-a", "--show", "-s"],
    ["--retries", "--retry-delay", "--python", "-py", "-i", "--include", "-x", "--exclude"],
  );
  if (own.has("--show") || own.has("-s")) return activity("bookkeeping", "hatch");
  const environment = new HatchEnvironment(call, "hatch-test");
  const paths = others.length > 0 ? others : (environment.setting("default-args")?.texts() ?? ["tests"]);
  const args = joinWords([...(environment.setting("extra-args")?.texts() ?? []), ...paths]);
  const isQuiet = own.has("--cover-quiet");
  if (!isQuiet && !own.has("--cover") && !own.has("-c")) return environment.run("run", args);
  const afterwards = isQuiet ? ["cov-combine"] : ["cov-combine", "cov-report"];
  return allOf([environment.run("run-cov", args), ...afterwards.map((script) => environment.run(script, ""))]);
}

function format(call: Call, line: readonly string[]): Trace {
  const { own, others } = splitOwn(line, ["--check", "--linter", "-l", "--formatter", "-f", "--sync"]);
  const environment = new HatchEnvironment(call, "hatch-static-analysis");
  const onlyLints = own.has("--linter") || own.has("-l");
  const onlyFormats = own.has("--formatter") || own.has("-f");
  const parts = [...(onlyFormats ? [] : ["lint"]), ...(onlyLints ? [] : ["format"])];
  return allOf(
    parts.map((part) => environment.run(`${part}-${own.has("--check") ? "check" : "fix"}`, joinWords(others))),
  );
}

function check(call: Call, line: readonly string[]): Trace {
  const { own, others } = splitOwn(line, ["--fix", "--sync", "--summarize"]);
  const mode = own.has("--fix") ? "fix" : "check";
  const scripts = Object.entries({ code: `lint-${mode}`, fmt: `format-${mode}`, types: "check" });
  const asked = scripts.filter(([part]) => part === others[0]);
  const args = joinWords(others.slice(asked.length));
  return allOf(
    (asked.length > 0 ? asked : scripts).map(([part, script]) =>
      new HatchEnvironment(call, `hatch-check-${part}`).run(script, args),
    ),
  );
}

/** https://hatch.pypa.io/latest/cli/reference/ */
const COMMANDS: Subcommands = {
  run,
  test,
  fmt: format,
  check,
  build: checking("hatch", "package"),
  env: (call, [command, ...args]) => (command === "run" ? runInEach(call, args) : activity("provision", "hatch")),
  publish: "publish",
  "python self new shell config lock": "provision",
  "version dep project status clean": "bookkeeping",
};

export const traceHatch: Reader = (call) => {
  const args = new Arguments(call.args, { valued: GLOBAL_VALUED, stopAtOperand: true });
  const env = args.values("-e", "--env").map((name) => ["HATCH_ENV", name] as const);
  return traceSubcommand(call.with({ env }), args.words, COMMANDS);
};
