import { code, listOf } from "../../audit/wording.ts";
import { anyCovers } from "../paths.ts";
import { sensitiveAmong } from "../policy.ts";
import { withCheckout } from "../workshop/checkout.ts";
import { isJudgeOf, runBlend } from "./proof.ts";
import { failed, notRun, passed, type Subject, type Verdict } from "./subject.ts";

/* The gates that run the repository's own commands. */

/** Undefined where the change touches no generator's input or output. */
export async function generatedGate({
  policy,
  changes,
  after,
  mirror,
  runner,
  signal,
}: Subject): Promise<Verdict | undefined> {
  const touched = policy.generated.filter(({ paths, sources }) =>
    changes.some(({ path }) => anyCovers([...paths, ...sources], path)),
  );
  const lines = touched.flatMap(({ command }) => command ?? []);
  const frozen = touched.find(({ command }) => command === undefined);
  if (frozen) return failed(`${listOf(frozen.paths)} cannot be regenerated: the policy has no command for that`);
  if (lines.length === 0) return undefined;
  return withCheckout(mirror, after, async (folder) => {
    for (const line of lines) {
      const result = await runner.check({ line, isUsers: false }, folder, signal);
      if (!result.passed) return failed(`${code(line)} ${result.ending}`, result.output);
    }
    const names = listOf(lines.map(code));
    const drifted = mirror.changes(after.commit, mirror.treeOf(folder, after.commit)).map(({ path }) => path);
    return drifted.length > 0 ? failed(`${names} changes ${listOf(drifted)}`) : passed(`${names} changes nothing`);
  });
}

/** They share one checkout, since one may use what another built. */
export async function checksGate(subject: Subject): Promise<Verdict> {
  const { finding, checks, policy, changes, before, after, mirror, runner, signal } = subject;
  const paths = changes.map(({ path }) => path);
  const extra = sensitiveAmong(paths, policy).flatMap((surface) => surface.checks);
  const commands = [...checks.commands, ...extra.map((line) => ({ line, isUsers: false }))];
  const left = [...(checks.left ?? [])];
  const ran: string[] = [];
  const failure = await withCheckout(mirror, after, async (folder) => {
    for (const command of commands) {
      const name = code(command.line);
      const { absent, ...result } = await runner.check(command, folder, signal);
      if (absent !== undefined && !absent.includes("/") && checks.left && checks.commands.includes(command)) {
        left.push(absent);
        continue;
      }
      if (!result.passed)
        return failed(`${name} ${result.ending}${absent ? `: ${absent} is not there` : ""}`, result.output);
      ran.push(`${name} exits 0`);
      // Unless the check's own script is what was to be repaired, the script as it was must agree.
      const scripts = changes.filter(({ path, isNew }) => !isNew && isJudgeOf(command, path)).map(({ path }) => path);
      if (scripts.length === 0 || finding.paths.every((path) => scripts.includes(path))) continue;
      const strict = await runBlend(subject, command, after.commit, before.commit, scripts);
      if (!strict.passed) return failed(`${name} ${strict.ending} with ${listOf(scripts)} unchanged`, strict.output);
    }
    return undefined;
  });
  const rest = left.length > 0 ? `; CI's ${listOf(left, 8)} cannot be run here` : "";
  return failure ?? (ran.length > 0 ? passed(ran.join(", ") + rest) : notRun(`give one with --check${rest}`));
}
