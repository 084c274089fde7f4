import { quoteForShell } from "../../trace/arguments.ts";
import type { Call } from "../../trace/call.ts";
import { matchTool } from "../../trace/tools/lookup.ts";
import { display } from "../../trace/value.ts";
import { shellCommand, withoutUnknowns } from "../job/command-line.ts";
import type { Handed, Reading } from "./reading.ts";

/** These find or fetch a program, or look a script up, and then only pass its status on. */
const LAUNCHERS = /^(sudo|npx|pnpx|bunx|corepack|npm|pnpm|yarn|yarnpkg|bun|uv|uvx|pipx|poetry|rye|pipenv|pdm|go)$/;

function commandFor({ call, shell }: Handed, outer: Call): string {
  const variables = [...call.env].filter(([name, value]) => outer.env.get(name) !== value);
  const argv = shell
    ? [...shellCommand(shell.options), "-c", shell.script.text, ...(shell.options.args ?? [])]
    : call.argv;
  const words = [...variables.map((pair) => pair.join("=")), ...argv].map((word) =>
    quoteForShell(withoutUnknowns(word)),
  );
  return `(cd ${quoteForShell(display(call.cwd))} && PATH=$PWD/node_modules/.bin:$PATH exec env ${words.join(" ")})`;
}

/**
 * Shell text that starts what a launcher would, without its download or its environment. Undefined for any other
 * program, and for a package manager's script where the package manager is there to run it.
 */
export function launching({ call, handed, isTransparent }: Reading, isInstalled: boolean): string | undefined {
  const isLauncher = LAUNCHERS.test(call.program) || matchTool(call.program, call.args)?.entry.wraps !== undefined;
  if (!isLauncher || !isTransparent || handed.length === 0) return undefined;
  if (isInstalled && handed.some(({ shell }) => shell)) return undefined;
  return handed.map((each) => commandFor(each, call)).join(" && ");
}
