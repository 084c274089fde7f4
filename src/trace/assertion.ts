import type { Call } from "./call.ts";
import { untraced } from "./fate.ts";
import { activity, type CheckKind, type Trace } from "./trace.ts";
import { Unknown } from "./value.ts";

/**
 * What it means to require something of values with these origins. A test of the repository, the product or a
 * result is a check; a test of inputs, look-ups and downloads only guards the plumbing.
 */
export function assertion(call: Call, origins: string, program: string, kind: CheckKind = "assertion"): Trace {
  const tool = program.startsWith("[") ? "test" : program;
  const { at } = call;
  if (origins.includes(Unknown.model)) {
    const because = { at, detail: `\`${tool}\` tests text that a language model wrote` };
    return call.check({ tool, kind: "assertion", basis: "model", because });
  }
  if (origins.includes(Unknown.results)) return call.check({ tool, kind, basis: "relay" });
  // A figure that a query took from a report means what it says, unlike a search of a log.
  if (origins.includes(Unknown.report) && origins.includes(Unknown.product))
    return call.check({ tool, kind, basis: "assertion", readsReport: true });
  if (origins.includes(Unknown.report)) {
    const detail = `\`${tool}\` takes the verdict from a tool's output, and what that says on a failure is not known`;
    return call.check({
      tool,
      kind,
      basis: "assertion",
      readsReport: true,
      fate: untraced({ code: "verdict-from-output", at, detail }),
    });
  }
  if (origins.includes(Unknown.product) || origins.includes(Unknown.repository)) {
    return call.check({ tool, kind, basis: "assertion" });
  }
  if (origins.includes(Unknown.author)) {
    const because = { at, detail: `\`${tool}\` tests a label or description that the change's author can set` };
    return call.check({ tool, kind, basis: "author", because });
  }
  return activity("bookkeeping", tool, "");
}

/** A command whose status answers a question. Unless its caller only branches on it, the answer must be yes. */
export const question = (call: Call, origins: string, stdout?: string, kind?: CheckKind): Trace => ({
  ...assertion(call, origins, call.program, kind),
  question: origins || Unknown.input,
  stdout,
});
