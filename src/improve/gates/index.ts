import type { Gate } from "../state/task.ts";
import { checksGate, generatedGate } from "./commands.ts";
import { pathsGate, secretsGate, whitespaceGate } from "./diff.ts";
import { proofGate } from "./proof.ts";
import { regressionGate } from "./regression.ts";
import type { Subject, Verdict } from "./subject.ts";
import { weakeningGate } from "./weakening.ts";

type Judge = (subject: Subject) => Verdict | undefined | Promise<Verdict | undefined>;

/** Those that run no code come first. */
const GATES: readonly [string, Judge][] = [
  ["paths", pathsGate],
  ["secrets", secretsGate],
  ["weakening", weakeningGate],
  ["whitespace", whitespaceGate],
  ["generated", generatedGate],
  ["proof", proofGate],
  ["regression", regressionGate],
  ["checks", checksGate],
];

/** Every gate that applies, up to the first that fails. The review is not among them. */
export async function runGates(subject: Subject): Promise<{ gates: Gate[]; isFinal?: boolean }> {
  const gates: Gate[] = [];
  for (const [gate, judge] of GATES) {
    const found = await judge(subject);
    if (!found) continue;
    const { isFinal, ...verdict } = found;
    gates.push({ gate, ...verdict });
    if (verdict.result === "failed") return { gates, isFinal };
  }
  return { gates };
}
