import { sourceAt } from "../../../../repo/source.ts";
import { parentPath } from "../../../../repo/tree.ts";
import type { Call } from "../../../call.ts";
import { activity, allOf, NOTHING, type Trace, via } from "../../../trace.ts";
import { display, isKnown, Unknown } from "../../../value.ts";
import { missingFile, unknownTask } from "../../common/subcommands.ts";
import { promisedKind } from "../../tasks/names.ts";
import { findBuildFolder, traceForeignBuild } from "../build-folders.ts";
import { buildPart } from "../part.ts";
import { type Command, projectCommands, unquote } from "./lists.ts";

const KEYWORD =
  /^(ALL|COMMAND|DEPENDS|BYPRODUCTS|WORKING_DIRECTORY|COMMENT|JOB_POOL|VERBATIM|USES_TERMINAL|COMMAND_EXPAND_LISTS|SOURCES)$/;

/** The arguments of `add_custom_target` after each use of a keyword. The first command may lack its own. */
function sections({ args }: Command, keyword: string): string[][] {
  const all = [["COMMAND"]];
  for (const arg of args.slice(1)) {
    if (KEYWORD.test(arg)) all.push([arg === "ALL" ? "COMMAND" : arg]);
    else all.at(-1)?.push(arg);
  }
  return all.filter((section) => section[0] === keyword && section.length > 1).map((section) => section.slice(1));
}

/** The targets of one generated build. */
class Targets {
  private readonly visited = new Set<string>();

  constructor(
    private readonly call: Call,
    private readonly tool: string,
    private readonly source: string,
  ) {}

  trace(name: string): Trace {
    const { call, tool } = this;
    if (this.visited.has(name)) return NOTHING;
    this.visited.add(name);
    if (!isKnown(name)) return unknownTask(call, "target", name);
    if (/^(clean|help|\w*uninstall)$/.test(name)) return activity("bookkeeping", tool);
    if (/^(all|ALL_BUILD|install|INSTALL)$/.test(name)) return this.compile(name);
    if (/^(package|package_source|PACKAGE|dist)$/.test(name)) return buildPart(call, tool, "package", name);
    const custom = this.declared("add_custom_target", name)[0];
    if (custom) return via(this.custom(name, custom), custom.at, name);
    if (name === "test" || name === "RUN_TESTS")
      return call.run(
        call.kind(`${this.source}/meson.build`) && !call.kind(`${this.source}/CMakeLists.txt`)
          ? ["meson", "test"]
          : ["ctest"],
      );
    // A macro may declare any target. One that is named like a check may do more than compile.
    if (!promisedKind(name) || this.isCompiled(name)) return this.compile(name);
    return allOf([
      this.compile(name),
      call.unknown("unknown-task", `what the target \`${display(name)}\` runs is made by the build's own code`),
    ]);
  }

  private compile(name: string): Trace {
    return buildPart(this.call, this.tool, "compile", name);
  }

  private declared(command: string, target: string): Command[] {
    const root = this.call.repoPath(this.source);
    const commands = root === undefined ? [] : projectCommands(this.call.repo, root);
    return commands.filter(({ name, args }) => name === command && unquote(args[0] ?? "") === target);
  }

  private isCompiled(name: string): boolean {
    return this.declared("add_executable", name).length + this.declared("add_library", name).length > 0;
  }

  private custom(name: string, target: Command): Trace {
    const needed = [
      ...sections(target, "DEPENDS"),
      ...this.declared("add_dependencies", name).map(({ args }) => args.slice(1)),
    ]
      .flat()
      .map(unquote)
      .map((other) => (this.declared("add_custom_target", other).length > 0 ? this.trace(other) : this.compile(name)));
    const commands = sections(target, "COMMAND").map((words) => {
      const [program = ""] = words;
      return this.isCompiled(unquote(program)) ? undefined : words.map((word) => this.fill(word, target)).join(" ");
    });
    const [folder] = sections(target, "WORKING_DIRECTORY").flat();
    const inFolder = this.call.with({ cwd: folder && unquote(this.fill(folder, target)) });
    const ran = commands.map((command) =>
      command === undefined
        ? buildPart(this.call, name, "smoke", name)
        : inFolder.shell(sourceAt(command, target.at), {
            dialect: "sh",
            whyLenient: "the build runs commands without `-e`",
          }),
    );
    // With neither, it groups targets that are added to it elsewhere.
    return needed.length + ran.length === 0 ? this.compile(name) : allOf([...needed, ...ran]);
  }

  private fill(word: string, { at }: Command): string {
    return word.replace(/\$\{([^{}]*)\}|\$<[^>]*>+/g, (_, name: string | undefined = "") => {
      if (/^CMAKE_CURRENT_(SOURCE|LIST)_DIR$/.test(name)) {
        return `${this.source}/${parentPath(at.path).slice(this.call.repoPath(this.source)?.length)}`;
      }
      if (name.endsWith("_SOURCE_DIR")) return this.source;
      if (name.endsWith("_BINARY_DIR")) return this.call.cwd;
      const found = this.declared("find_program", name)[0]
        ?.args.slice(1)
        .find((arg) => arg !== "NAMES");
      const conventional = /^(?:CMAKE_)?(CMAKE|CTEST)_COMMAND$|^([A-Za-z]+\d?)_EXECUTABLE$/.exec(name);
      return unquote(found ?? (conventional?.[1] ?? conventional?.[2])?.toLowerCase() ?? Unknown.input);
    });
  }
}

/** Builds targets in a folder that CMake or Meson has configured. */
export function buildTargets(call: Call, tool: string, folder: string, names: readonly string[]): Trace {
  const build = findBuildFolder(call, folder);
  if (!build) return missingFile(call, "CMakeLists.txt");
  if (build.isForeign) return traceForeignBuild(call, tool, build);
  const targets = new Targets(call.with({ cwd: folder }), tool, build.source);
  return allOf((names.length > 0 ? names : ["all"]).map((name) => targets.trace(name)));
}
