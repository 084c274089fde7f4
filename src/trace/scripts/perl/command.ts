import { sourceAt } from "../../../repo/source.ts";
import { baseName } from "../../../repo/tree.ts";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import { activity, type Trace } from "../../trace.ts";
import { checkFirstFile } from "../../utilities/first-file.ts";
import { lookUp, traceAbsent } from "../entry.ts";
import { traceTextFilter } from "../text-filter.ts";
import { tracePerl } from "./script.ts";

/** These modules set the exit status from the tests that ran. */
const TEST_HARNESS = /\b(Test2?::(More|Simple|Most|Harness|V0)|TAP::Harness)\b/;

export function readPerl(call: Call): Trace {
  const plain = call.args.map((arg) => arg.replace(/^(-[0-9anplw]*[iCV])[.:~\w].*/, "$1"));
  const args = new Arguments(plain, { valued: ["-e", "-E", "-I", "-M", "-m", "-F"], stopAtOperand: true });
  if (args.has("-c")) return checkFirstFile(call, "-c", args.words);
  if (args.has("-v", "-V", "--version")) return lookUp(call);
  if (args.has("-S")) return call.run(args.words);
  const lines = args.values("-e", "-E");
  const [script = "-", ...rest] = args.words;
  const source =
    lines.length > 0 ? sourceAt(lines.join("\n"), call.at) : script === "-" ? call.stdin : call.source(script);
  if (!source) return traceAbsent(call, script);
  const { text } = source;
  if (TEST_HARNESS.test(`${args.values("-M").join(" ")} ${text}`)) return call.check({ tool: "perl", kind: "test" });
  if (lines.length > 0) return traceTextFilter(call, text, args.words);
  if (/^(Makefile\.PL|Build\.PL|Configure)$/.test(baseName(script))) return activity("provision", "perl");
  return (
    tracePerl(call, script, source, rest) ??
    call.unknown("unsupported-syntax", `\`${script}\` is Perl, which is only followed in outline`)
  );
}
