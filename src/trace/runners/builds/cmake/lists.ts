import type { Repo } from "../../../../repo/repo.ts";
import type { Location, Source } from "../../../../repo/source.ts";
import { childPath, parentPath } from "../../../../repo/tree.ts";

export interface Command {
  /** In lower case. */
  readonly name: string;
  /** As written, quotes included. */
  readonly args: readonly string[];
  readonly at: Location;
}

const WANTED =
  /^[ \t]*(add_(?:subdirectory|custom_target|dependencies|executable|library|test)|gtest_discover_tests|enable_testing|include|find_program)[ \t]*\(/gim;
const ARGUMENT = /#.*|[()]|(?:"(?:[^"\\]|\\[^])*"|[^\s()#"])+/g;

function readCommands(file: Source): Command[] {
  return [...file.text.matchAll(WANTED)].map(({ 0: opening, 1: name = "", index }) => {
    const args: string[] = [];
    let depth = 1;
    for (const [token] of file.text.slice(index + opening.length).matchAll(ARGUMENT)) {
      depth += token === "(" ? 1 : token === ")" ? -1 : 0;
      if (depth === 0) break;
      if (!token.startsWith("#")) args.push(token);
    }
    return { name: name.toLowerCase(), args, at: file.locate(index) };
  });
}

export const unquote = (arg: string): string => arg.replace(/^"(.*)"$/s, "$1");

/** The commands that declare targets and tests, from a project's CMakeLists.txt and the files that it brings in. */
export function projectCommands(repo: Repo, root: string): Command[] {
  return repo.remember(projectCommands, root, () => {
    const files = new Set([childPath(root, "CMakeLists.txt")]);
    const commands: Command[] = [];
    for (const path of files) {
      for (const command of repo.parsed(path, readCommands) ?? []) {
        commands.push(command);
        const name = unquote(command.args[0] ?? "").replace(/^\$\{\w+_DIR\}\/|\/$/g, "");
        if (name.split("/").some((part) => part.startsWith("."))) continue;
        if (command.name === "add_subdirectory") files.add(childPath(parentPath(path), `${name}/CMakeLists.txt`));
        if (command.name !== "include") continue;
        const module = name.endsWith(".cmake") ? name : `${name}.cmake`;
        for (const folder of [parentPath(path), root, childPath(root, "cmake")]) files.add(childPath(folder, module));
      }
    }
    return commands;
  });
}
