import { withoutWorkspace } from "../audit/runtime-text.ts";
import type { ActionWork } from "../ci/pipeline.ts";
import { DATA_FILE, secretsIn } from "../judge/passages.ts";
import { maskSecrets } from "../secrets.ts";
import { quoteForShell } from "../trace/arguments.ts";
import type { Call } from "../trace/call.ts";
import type { Check } from "../trace/trace.ts";
import { isKnown, knownParts } from "../trace/value.ts";
import { isPath, maySubcommand, shapeOf } from "./shape.ts";

/** The narrowest part of a probe that recognises one call again, with that call as its example. */
export interface Pattern {
  readonly name: string;
  readonly match: ({ readonly commands: string[] } | { readonly uses: string[] }) & { readonly exactly: string[] };
  readonly example: { readonly run: string } | { readonly uses: string; readonly with: Record<string, string> };
}

/** Characters that mean something in a list of names. */
const PLAIN_NAME = /^[\w+][\w+.:/-]*$/;

/** A word as it must be written to have the same shape where the repository's files are not there. */
const portable = (call: Call, word: string): string =>
  word.replace(/^([\w-]+=)?([\w-]+)$/, (whole, name: string = "", value: string) =>
    isPath(call, value) ? `${name}./${value}` : whole,
  );

/** The text with something that is only known at run time in each place where the call had that. */
const withStandIns = (text: string, standIn: string, quote = (part: string) => part): string =>
  knownParts(text)
    .map((part) => (part === "" && !isKnown(text) ? "" : quote(withoutWorkspace(part))))
    .join(standIn);

/** `lua check.lua` may run its operand, and would then say nothing of the next script. */
function mayRunFile(call: Call): boolean {
  const [first = ""] = call.args.filter((word) => !/^(-|(run|exec|eval)$)/.test(word));
  const isFile = call.kind(first) === "file" || /^[^*]*\w\.[a-z]\w*$/i.test(first);
  return isFile && !DATA_FILE.test(first);
}

function commandPattern(call: Call): Pattern {
  const { program, args } = call;
  const subcommands = args.slice(0, 1).filter(maySubcommand);
  const words = [program, ...subcommands, ...args.slice(subcommands.length).map((word) => portable(call, word))];
  const name = [program, ...subcommands].join(" ");
  const run = words.map((word) => withStandIns(word, '"${{ vars.VALUE }}"', quoteForShell)).join(" ");
  return { name, match: { commands: [name], exactly: shapeOf(call) }, example: { run } };
}

function actionPattern(call: Call, work: ActionWork): Pattern {
  const { name, version, inputs } = work;
  const given = [...inputs].map(
    ([key, { text }]) => [key, withStandIns(portable(call, text.trim()), "${{ vars.VALUE }}")] as const,
  );
  return {
    name,
    match: { uses: [name], exactly: shapeOf(call, work) },
    example: { uses: version ? `${name}@${version}` : name, with: Object.fromEntries(given) },
  };
}

/**
 * None for a file of this repository, whose name means something else in the next, and none for a call that holds a
 * secret, since probes are shared.
 */
export function patternOf({ fate }: Check, call: Call, work: ActionWork | undefined): Pattern | undefined {
  const reason = fate.outcome === "untraced" ? fate.doubt.code : undefined;
  const isInstalled = reason === "outside-repository" && /^\/(usr|opt)\//.test(call.argv[0] ?? "");
  if (reason !== "unknown-action" && reason !== "unknown-command" && !isInstalled) return undefined;
  if (!PLAIN_NAME.test(work?.name ?? call.program) || mayRunFile(call)) return undefined;
  const pattern = work ? actionPattern(call, work) : commandPattern(call);
  const { example } = pattern;
  const text =
    "run" in example
      ? example.run
      : Object.entries(example.with)
          .map((pair) => pair.join(": "))
          .join("\n");
  return maskSecrets(text, secretsIn(call.env)) === text ? pattern : undefined;
}
