import { Arguments } from "../../arguments.ts";
import type { Call, Reader } from "../../call.ts";
import { activity, type Trace } from "../../trace.ts";
import { checking, findSubcommand, type Subcommands } from "../common/subcommands.ts";
import { findBuildFolder, noteConfigured, traceForeignBuild } from "./build-folders.ts";
import { buildTargets } from "./cmake/targets.ts";
import { rewriting } from "./part.ts";

const VALUED = `-C -D -j --jobs -l --prefix --libdir --buildtype --backend --default-library --cross-file --native-file
  --wrap-mode --warnlevel --optimization --ninja-args`.split(/\s+/);

const parse = (args: readonly string[]): Arguments => new Arguments(args, { valued: VALUED });

/** Of the two folders, in either order, the one with a meson.build holds the sources. */
function setUp(call: Call, args: readonly string[]): Trace {
  const [first = ".", second = "."] = parse(args).operands;
  const [folder, source] = call.kind(`${first}/meson.build`) ? [second, first] : [first, second];
  noteConfigured(call, folder, source, "meson.build");
  return activity("provision", "meson");
}

/** https://mesonbuild.com/Commands.html */
const COMMANDS: Subcommands = {
  setup: setUp,
  compile: (call, args) => buildTargets(call, "meson", parse(args).value("-C") ?? ".", parse(args).operands),
  test(call, args) {
    if (args.includes("--list")) return activity("bookkeeping", "meson");
    const build = findBuildFolder(call, parse(args).value("-C") ?? ".");
    return build?.isForeign ? traceForeignBuild(call, "meson", build) : call.check({ tool: "meson", kind: "test" });
  },
  dist: checking("meson", "package"),
  "format fmt": (call, args) =>
    parse(args).has("-q", "--check-only", "--check-diff")
      ? call.check({ tool: "meson", kind: "format" })
      : rewriting(call, "meson", "format", "meson format --check-only"),
  devenv: (call, args) => call.run(new Arguments(args, { valued: ["-C", "-w"], stopAtOperand: true }).words),
  "configure install subprojects wrap init env2mfile": "provision",
  "introspect rewrite --version -v --help": "bookkeeping",
};

/** Without a command, meson sets a folder up. */
export const traceMeson: Reader = (call) => findSubcommand(call, call.args, COMMANDS) ?? setUp(call, call.args);
