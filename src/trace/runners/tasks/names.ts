import type { Source } from "../../../repo/source.ts";
import type { Call } from "../../call.ts";
import { type Loss, neverRuns } from "../../fate.ts";
import { type Check, type CheckKind, NOTHING, type Trace, via } from "../../trace.ts";

const KINDS_BY_NAME: readonly (readonly [RegExp, CheckKind])[] = [
  [/^(type-?checks?|check[-:_]types|test[-:_]types|tsc|mypy)\b/, "types"],
  [/^((format|fmt|prettier)[-:_]check|check[-:_](format|fmt))\b/, "format"],
  [/^(lint|eslint|vet)(\b|_)/, "lint"],
  [/^(tests?|check|spec|e2e|verify|(unit|integration)[-:_]?tests?)(\b|_)/, "test"],
];

/** `test:setup` and `lint-fix` serve a check without being one. */
const CHORE = /[-:_](fix|setup|prepare|deps|install|clean|cleanup|teardown|watch|update|data|fixtures|env)\b/;

/** The kind of check that a task's name promises. A name may raise a finding, and never makes a task a check. */
export const promisedKind = (name: string): CheckKind | undefined =>
  CHORE.test(name) ? undefined : KINDS_BY_NAME.find(([pattern]) => pattern.test(name))?.[1];

/** A task that succeeds with nothing done. That is only a false green if its name promises a check. */
export function brokenPromise(call: Call, name: string, loss: Loss): Trace {
  const kind = promisedKind(name);
  if (!kind) return NOTHING;
  const asked = call.with({ argv: [call.program, name] });
  return { ...asked.check({ tool: call.program, kind, fate: neverRuns(loss) }), stdout: "" };
}

const onlyPrints = (script: string): boolean =>
  script
    .replace(/"[^"$`]*"|'[^']*'/g, "text")
    .split(/&&|[;\n]/)
    .every((command) => /^(echo( [^&|<>`$]*)?|true|:|exit 0|)$/.test(command.trim()));

/** The trace of a task, or a broken promise where its commands do no more than print and succeed. */
export function orPlaceholder(call: Call, name: string, commands: readonly Source[], trace: Trace): Trace {
  const [first] = commands;
  if (!first || trace.checks.length > 0 || trace.status !== 0) return trace;
  if (!commands.every(({ text }) => onlyPrints(text))) return trace;
  const at = first.locate(0);
  const detail = `\`${name}\` runs no tool, and always succeeds`;
  return { ...trace, checks: via(brokenPromise(call, name, { cause: "no-input", at, detail }), at, name).checks };
}

const isPlaceholder = ({ fate }: Check): boolean => fate.outcome === "never_runs" && fate.loss.cause === "no-input";

/** Among packages that do run checks, one with nothing to check is no false green. */
export function withoutExcusedPromises(trace: Trace): Trace {
  const real = trace.checks.filter((check) => !isPlaceholder(check));
  return real.length === 0 ? trace : { ...trace, checks: real };
}
