import type { Call } from "../../call.ts";
import { type Fate, lost } from "../../fate.ts";
import type { CheckKind, Trace } from "../../trace.ts";

/** One of the things that a build does, as a check of its own. `name` is the build's word for it. */
export const buildPart = (call: Call, tool: string, kind: CheckKind, name: string, fate?: Fate): Trace =>
  call.with({ argv: [tool, name, ...call.args.filter((arg) => arg !== name)] }).check({ tool, kind, fate });

/** A formatter that is asked to repair the files, and so succeeds. */
export const rewriting = (call: Call, tool: string, name: string, instead: string): Trace =>
  buildPart(
    call,
    tool,
    "format",
    name,
    lost({
      cause: "rewrites",
      at: call.at,
      detail: `\`${name}\` rewrites the files and succeeds`,
      remedy: `Run \`${instead}\`.`,
    }),
  );
