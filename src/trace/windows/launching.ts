import type { Call } from "../call.ts";
import type { Trace } from "../trace.ts";
import { Unknown } from "../value.ts";
import type { ExitCode } from "./answers.ts";

/**
 * What to launch for a program, and the code that it ends with when nothing is wrong. If the script goes on to read the
 * code, a program that answers a question, or only does plumbing, may end either way and is no check in itself.
 */
export function expecting(trace: Trace, isRead: boolean): { trace: Trace; code: ExitCode } {
  const { status, checks, activities, question } = trace;
  if (isRead && question !== undefined)
    return { trace: { ...trace, checks: [] }, code: { origins: question, asserted: trace } };
  const isOpen = isRead && status === 0 && checks.length === 0 && activities.length > 0;
  return { trace, code: isOpen ? { origins: Unknown.input } : status };
}

/** A program that is left running. If it is the product, it is a server for what follows and no check. */
export function inBackground(call: Call): Trace {
  const trace = call.tracer.run(call);
  call.workspace.learn("started", call.at);
  return { ...trace, checks: trace.checks.filter(({ basis }) => basis !== "run") };
}
