import { Arguments } from "../../../arguments.ts";
import type { Call, Reader } from "../../../call.ts";
import { activity, allOf, type Trace } from "../../../trace.ts";
import { unknownTask } from "../../common/subcommands.ts";
import { noteConfigured } from "../build-folders.ts";
import { presetField, presetFolder } from "./presets.ts";
import { buildTargets } from "./targets.ts";

const VALUED = ["-S", "-B", "-G", "-A", "-T", "-D", "-U", "-C", "--preset", "--toolchain", "--install-prefix"];

function configure(call: Call): Trace {
  const args = new Arguments(call.args, { valued: VALUED });
  const preset = args.value("--preset");
  const folder = args.value("-B") ?? (preset === undefined ? "." : presetFolder(call, "configure", preset));
  // Options that are only known at run time may stand where the source folder does.
  const source = args.value("-S") ?? args.operands.findLast((operand) => /^[\w./~]/.test(operand)) ?? ".";
  const testing = args.values("-D").findLast((definition) => /^BUILD_TESTING[:=]/.test(definition));
  noteConfigured(
    call,
    folder,
    source,
    "CMakeLists.txt",
    /=(off|0|false|no)$/i.test(testing ?? "") ? call.at : undefined,
  );
  return activity("provision", "cmake");
}

function build(call: Call): Trace {
  const own = call.args.includes("--") ? call.args.slice(0, call.args.indexOf("--")) : call.args;
  const args = new Arguments(own, { valued: ["--preset", "--config"] });
  const preset = args.value("--preset");
  let isTarget = false;
  const targets = own.flatMap((arg) => {
    if (!arg.startsWith("-")) return isTarget ? arg : [];
    isTarget = arg === "--target" || arg === "-t";
    return arg.startsWith("--target=") ? arg.slice("--target=".length) : [];
  });
  if (preset === undefined) return buildTargets(call, "cmake", args.operands[0] ?? ".", targets);
  const names = targets.length > 0 ? targets : (presetField(call, "build", preset, "targets")?.texts() ?? []);
  return buildTargets(call, "cmake", presetFolder(call, "build", preset), names);
}

const WORKFLOW_COMMANDS = new Map([
  ["configure", ["cmake"]],
  ["build", ["cmake", "--build"]],
  ["test", ["ctest"]],
  ["package", ["cpack"]],
]);

function workflow(call: Call): Trace {
  const name = new Arguments(call.args).value("--preset") ?? call.args.find((arg) => !arg.startsWith("-")) ?? "";
  const steps = presetField(call, "workflow", name, "steps");
  if (!steps) return unknownTask(call, "workflow preset", name);
  return allOf(
    steps.items().map((step) => {
      const command = WORKFLOW_COMMANDS.get(step.get("type")?.text() ?? "") ?? ["cmake"];
      return call.run([...command, "--preset", step.get("name")?.text() ?? ""], { at: step.at });
    }),
  );
}

/** `cmake -E`: portable stand-ins for shell commands. */
function utility(call: Call, [name, ...args]: readonly string[]): Trace {
  if (name === "chdir") return call.run(args.slice(1), { cwd: args[0] });
  if (name === "env" || name === "time" || name === "false") return call.run([name, ...args]);
  if (name === "compare_files") return call.run(["cmp", ...args.filter((arg) => !arg.startsWith("--"))]);
  return activity("bookkeeping", "cmake");
}

/** https://cmake.org/cmake/help/latest/manual/cmake.1.html */
export const traceCmake: Reader = (call) => {
  const [mode = "--help", ...rest] = call.args;
  if (mode === "--build") return build(call);
  if (mode === "--workflow") return workflow(call);
  if (mode === "-E") return utility(call, rest);
  if (mode === "--install") return activity("provision", "cmake");
  if (/^--(help|version|list-presets|system-information)/.test(mode)) return activity("bookkeeping", "cmake");
  return call.args.includes("-P")
    ? call.unknown("unsupported-syntax", "`cmake -P` runs a script in CMake's language")
    : configure(call);
};

export const traceNinja: Reader = (call) => {
  const args = new Arguments(call.args, { valued: ["-C", "-f", "-j", "-k", "-l", "-d", "-t", "-w"] });
  if (args.has("--version", "-h", "--help", "-t", "-n")) return activity("bookkeeping", "ninja");
  return buildTargets(call, "ninja", args.value("-C") ?? ".", args.words);
};
