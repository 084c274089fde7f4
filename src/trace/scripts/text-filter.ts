import type { Call } from "../call.ts";
import { activity, type Trace } from "../trace.ts";
import { derivedFrom } from "../value.ts";

/** The words by which a one-liner in Perl, PHP or Ruby can fail on purpose or start another program. */
const MAY_DECIDE = /\b(die|exit|abort|raise|throw|assert|system|exec|shell_exec|passthru|qx|require|include)\b|`|\$\?/;

/** A one-liner that is not parsed. It is plumbing only if it has no means to be anything else. */
export function traceTextFilter(call: Call, code: string, files: readonly string[]): Trace {
  if (MAY_DECIDE.test(code.replaceAll(/\bs([/|#!,])(?:\\.|(?!\1).)*\1(?:\\.|(?!\1).)*\1/g, ""))) {
    return call.unknown(
      "unsupported-syntax",
      `this \`${call.program}\` one-liner can fail or start a program, and is not followed`,
    );
  }
  const read = files.map((file) => call.workspace.originOf(call.resolve(file)));
  return activity("bookkeeping", call.program, derivedFrom(code, call.stdin?.text ?? "", ...read));
}
