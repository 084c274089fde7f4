import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import type { Trace } from "../../trace.ts";
import { checkFirstFile } from "../../utilities/first-file.ts";
import { lookUp, type ScriptTracer, traceFile, traceInline } from "../entry.ts";
import { traceTextFilter } from "../text-filter.ts";
import { traceRuby } from "./script.ts";

export function readRuby(call: Call): Trace {
  // These take the rest of their word as a value, and never the next word.
  const plain = call.args.map((arg) => arg.replace(/^(-[anplw]*[iWx0]).+/, "$1"));
  const args = new Arguments(plain, { valued: ["-e", "-I", "-r", "-C", "-E"], stopAtOperand: true });
  const words = call.args.slice(call.args.length - args.words.length);
  const [script, ...rest] = words;
  const inFolder = call.with({ cwd: args.value("-C") });
  const lines = args.values("-e");
  const trace: ScriptTracer = (caller, entry) => traceRuby(caller, entry, args.values("-I"), args.values("-r"));
  if (args.has("-c")) return checkFirstFile(call, "-c", args.words);
  if (args.has("-S")) return inFolder.run(words);
  if (lines.length > 0 && args.has("-n", "-p", "-i")) return traceTextFilter(inFolder, lines.join("\n"), words);
  if (lines.length > 0) return traceInline(inFolder, lines.join("\n"), words, trace);
  if (script === undefined && args.has("-v", "--version", "-h", "--help")) return lookUp(call);
  if (script === undefined || script === "-") return traceInline(inFolder, call.stdin, rest, trace);
  return traceFile(inFolder, script, rest, trace);
}
