import { baseName } from "../../repo/tree.ts";
import { Arguments } from "../arguments.ts";
import type { Call } from "../call.ts";
import { activity, type Trace } from "../trace.ts";
import { installedProgram, isTooling, lookUp, smokeRun, syntaxCheck, traceAbsent } from "./entry.ts";
import { traceTextFilter } from "./text-filter.ts";

/** Laravel's and Symfony's console commands that prepare an application. */
const CONSOLE_PLUMBING =
  /^(key:|migrate|db:|config:|cache:|route:|view:|storage:|optimize|serve$|passport:|vendor:|package:|assets:|doctrine:(database|migrations|fixtures):|doctrine:schema:(create|update))/;

function traceConsole(call: Call, tool: string, [command = "", ...rest]: readonly string[]): Trace {
  if (command === "test") return call.run(["phpunit", ...rest]);
  if (command === "dusk") return call.check({ tool, kind: "test" });
  if (command.startsWith("lint:") || command.endsWith(":validate")) return call.check({ tool, kind: "lint" });
  if (CONSOLE_PLUMBING.test(command)) return activity("provision", tool);
  return call.unknown("unknown-task", `\`${command}\` is not a standard command of ${tool}`);
}

export function readPhp(call: Call): Trace {
  const args = new Arguments(call.args, { valued: ["-d", "-c", "-r", "-f", "-S", "-t", "--ri"], stopAtOperand: true });
  if (args.has("-l", "--syntax-check")) return syntaxCheck(call);
  if (args.has("-S")) return activity("provision", "php");
  if (args.has("-v", "--version", "-m", "-i", "--ini", "--ri")) return lookUp(call);
  const code = args.value("-r");
  if (code !== undefined) return traceTextFilter(call, code, []);
  const [script, ...rest] = [...args.values("-f"), ...args.words];
  if (script === undefined) return call.unknown("unsupported-syntax", "PHP on standard input is not followed");
  const name = baseName(script);
  if (name === "artisan" || script.endsWith("bin/console")) return traceConsole(call, name, rest);
  const source = name.endsWith(".phar") ? undefined : call.source(script);
  const installed =
    installedProgram(script) ?? /^(.+)\.phar$/.exec(name)?.[1] ?? /^(phpunit|composer)$/.exec(name)?.[1];
  if (installed !== undefined) return call.run([installed, ...rest]);
  if (!source) return traceAbsent(call, script);
  const loadsProduct = /\b(require|include)(_once)?\b.*(autoload|bootstrap|src\/)/.test(source.text);
  if (loadsProduct && !isTooling(call.repoPath(script) ?? "")) return smokeRun(call);
  return call.unknown("unsupported-syntax", `\`${script}\` is PHP, which is not followed`);
}
