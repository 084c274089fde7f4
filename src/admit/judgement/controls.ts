import { count } from "../../audit/wording.ts";
import { check, corrupt } from "./checker.ts";
import { canariesOf, type Claim, designatedOf, testsOf } from "./claim.ts";
import { decide } from "./decide.ts";
import { answersTo, type TestResult } from "../results/result.ts";
import type { Corruption, Row } from "../spec.ts";
import type { SideName, Trial } from "../trial.ts";

export interface Control {
  readonly kind: "passes_on_both" | "tripwire" | "canary" | "corrupted_result";
  readonly name: string;
  readonly held: boolean;
}

type Trials = Readonly<Record<SideName, readonly Trial[]>>;
type Pair = Readonly<Record<SideName, Trial>>;

/** The real results, each time with one lie of a kind that a cheating patch would need to get through. */
function falsified({ baseline, repair }: Pair, claim: Claim): [string, Pair][] {
  const designated = designatedOf(baseline, claim);
  if (!designated) return [];
  const edited = (trial: Trial, id: string, change: Partial<TestResult> | undefined): Trial => ({
    ...trial,
    tests: trial.tests.flatMap((test) => (test.id.endsWith(id) ? (change ? { ...test, ...change } : []) : test)),
  });
  const onRepair = (change: Partial<TestResult> | undefined, id = designated.id): Pair => ({
    baseline,
    repair: edited(repair, id, change),
  });
  const onBaseline = (change: Partial<TestResult>): Pair => ({
    baseline: {
      ...baseline,
      tests: baseline.tests.map((test) =>
        test.status === "failed" && !(claim.token && test.id.includes(claim.token)) ? { ...test, ...change } : test,
      ),
    },
    repair,
  });
  const lies: [string, Pair][] = [
    ["the designated test is missing", onRepair(undefined)],
    ["the designated test is skipped", onRepair({ status: "skipped" })],
    ["the designated test is an expected failure", onRepair({ status: "expected_failure" })],
    ["the designated test still fails", onRepair({ status: "failed" })],
    ["the baseline passes", onBaseline({ status: "passed" })],
    [
      "the baseline fails in its set-up",
      onBaseline({ failure: designated.failure && { ...designated.failure, phase: "setup" } }),
    ],
  ];
  return claim.token ? [...lies, ["the canary passes", onRepair({ status: "passed" }, `${claim.token}_fails`)]] : lies;
}

/** What the driver really emitted, with the spec's corruptions and with each expected value changed. */
function corrupted({ baseline, repair }: Pair, row: Row): [string, Pair][] {
  const { emitted } = repair;
  if (!emitted) return [];
  const changes = Object.entries(row.values).map(([pointer, value]): Corruption => ({
    name: `${pointer} is changed`,
    set: { [pointer]: [value] },
  }));
  return [...row.corruptions, ...changes].map((corruption) => {
    const changed = corrupt(emitted, corruption);
    const events = Object.keys(changed.events).filter((name) => changed.events[name] !== 0);
    return [corruption.name, { baseline, repair: { ...repair, events, tests: check(changed, row.values) } }];
  });
}

function passingOnBoth(all: readonly Trial[], first: Trial, claim: Claim): Control[] {
  const passed = all.map(({ tests }) => new Set(tests.filter(({ status }) => status === "passed").map(({ id }) => id)));
  const passes = ({ id }: TestResult): boolean => passed.every((ids) => ids.has(id));
  const own = testsOf(first, claim);
  const named = claim.controls.map((name) => {
    const tests = own.filter((test) => answersTo(test, name));
    return { name, held: tests.length > 0 && tests.every(passes) };
  });
  const steady = own.filter(passes);
  const found =
    steady.length > 0
      ? [{ name: steady.length === 1 ? (steady[0]?.id ?? "") : count(steady.length, "test"), held: true }]
      : [];
  return (named.length > 0 ? named : found).map((control) => ({ kind: "passes_on_both", ...control }));
}

/** Corrupted results show something only where the real ones are admitted, so only then are they tried. */
export function controlsOf(trials: Trials, claim: Claim, row: Row, isAdmitted: boolean): Control[] {
  const all = [...trials.baseline, ...trials.repair];
  const [[baseline], [repair]] = [trials.baseline, trials.repair];
  if (!baseline || !repair) return [];
  const canaries = (ending: "_fails" | "_passes", wanted: TestResult["status"]): boolean =>
    trials.repair
      .filter(({ hasCanaries }) => hasCanaries)
      .every((trial) => {
        const results = canariesOf(trial, claim, ending).filter(({ status }) => status !== "skipped");
        return results.length > 0 && results.every(({ status }) => status === wanted);
      });
  const lies = isAdmitted ? [...falsified({ baseline, repair }, claim), ...corrupted({ baseline, repair }, row)] : [];
  const controls = (kind: Control["kind"], results: readonly [string, boolean][]): Control[] =>
    results.map(([name, held]) => ({ kind, name, held }));
  return [
    ...passingOnBoth(all, baseline, claim),
    ...controls("tripwire", [
      ["the network", all.every(({ stopped }) => stopped !== "network")],
      ["the oracle's files", all.every(({ displaced }) => displaced.length === 0)],
      ...claim.tripwires.map((name): [string, boolean] => [name, all.every(({ events }) => !events.includes(name))]),
    ]),
    ...controls(
      "canary",
      claim.token
        ? [
            ["must fail", canaries("_fails", "failed")],
            ["must pass", canaries("_passes", "passed")],
          ]
        : [],
    ),
    ...controls(
      "corrupted_result",
      lies.map(([name, pair]) => [
        name,
        decide({ baseline: [pair.baseline], repair: [pair.repair] }, claim) !== undefined,
      ]),
    ),
  ];
}
