import type { Data } from "../../../../repo/data.ts";
import type { Call } from "../../../call.ts";
import { gates } from "../../../fate.ts";
import { allOf, type CheckKind, mapChecks, type Trace, via } from "../../../trace.ts";
import { Unknown } from "../../../value.ts";
import { splitWords } from "../../common/words.ts";
import { kindOfUnlisted, knownHook } from "./known-hooks.ts";

/** Languages whose `entry` is a pattern, a message or an image, and no command. */
const WITHOUT_COMMAND = ["pygrep", "fail", "docker", "docker_image"];

export const idOf = (hook: Data): string => hook.get("id")?.text() ?? "";

/** pre-commit fails when a hook changes a file, so a formatter that only rewrites gates here. */
const failingOnChanges = (trace: Trace): Trace =>
  mapChecks(trace, (check) =>
    check.fate.outcome === "lost" && check.fate.loss.cause === "rewrites" ? { ...check, fate: gates() } : check,
  );

function argumentsOf(hook: Data): string[] {
  const files = hook.get("pass_filenames")?.value === false ? [] : [Unknown.repository];
  return [...(hook.get("args")?.texts() ?? []), ...files];
}

const wholeHook = (call: Call, hook: Data, tool: string, kind: CheckKind): Trace =>
  via(call.with({ argv: [tool, idOf(hook), ...argumentsOf(hook)] }).check({ tool, kind }), hook.at, idOf(hook));

function traceEntry(call: Call, hook: Data, entry: Data): Trace {
  const language = hook.get("language")?.text() ?? "";
  if (WITHOUT_COMMAND.includes(language)) return wholeHook(call, hook, idOf(hook), "lint");
  const [program = "", ...args] = splitWords(entry.text() ?? "");
  const command = language.endsWith("script") && !/^[./]/.test(program) ? `./${program}` : program;
  const trace = failingOnChanges(call.run([command, ...args, ...argumentsOf(hook)], { at: entry.at }));
  const generates = trace.writes !== undefined || trace.activities.some(({ role }) => role === "provision");
  return generates && trace.checks.length === 0 ? allOf([trace, wholeHook(call, hook, idOf(hook), "drift")]) : trace;
}

/** A listed hook goes through the catalogue, which knows the flags and settings that turn its tool's verdict off. */
export function traceHook(call: Call, hook: Data, isLocal: boolean): Trace {
  const entry = hook.get("entry");
  if (isLocal && entry) return traceEntry(call, hook, entry);
  const id = idOf(hook);
  const known = knownHook(id);
  if (!known) return wholeHook(call, hook, id, kindOfUnlisted(id));
  const command = splitWords(entry?.text() ?? known.command);
  const trace = failingOnChanges(call.run([...command, ...argumentsOf(hook)], { at: hook.at }));
  const isUnderstood = trace.checks.length > 0 && trace.checks.every((check) => check.basis !== "opaque");
  return isUnderstood ? trace : wholeHook(call, hook, command[0] ?? id, known.kind);
}
