import { examine } from "../audit/index.ts";
import type { EdgeClass } from "../audit/report.ts";
import { MemoryTree } from "../repo/memory-tree.ts";
import type { Reviser } from "../trace/reviser.ts";
import { reviserOf } from "./apply.ts";
import type { Probe } from "./load.ts";

type Example = Probe["entry"]["examples"][number];

export interface ExampleResult {
  /** The command or action. */
  readonly example: string;
  readonly expected: EdgeClass;
  /** Absent if it passes. */
  readonly fault?: string;
}

export interface ProbeResult {
  readonly probe: string;
  readonly path: string;
  /** False without an example in which the probe decides. */
  readonly passed: boolean;
  readonly examples: readonly ExampleResult[];
}

function faultOf({ class: expected, files, ...step }: Example, probe: Probe, reviser: Reviser): string | undefined {
  const steps = ["uses" in step && !step.uses.includes("@") ? { ...step, uses: `${step.uses}@v1` } : step];
  const workflow = JSON.stringify({ on: "pull_request", jobs: { example: { "runs-on": "ubuntu-latest", steps } } });
  const tree = new MemoryTree({ ...files, ".github/workflows/example.yml": workflow });
  const [edge] = examine(tree, { reviser, checksOnly: true }).report.edges;
  if (edge?.class !== expected) return `it is ${edge?.class ?? "not read"}. ${edge?.argument ?? ""}`.trim();
  const isUsed = edge.probes?.some(({ id, source }) => id === probe.id && source === probe.source);
  return isUsed || expected === "unknown" ? undefined : "it is decided without this probe";
}

function testProbe(probe: Probe, reviser: Reviser): ProbeResult {
  const examples = probe.entry.examples.map((example) => ({
    example: "uses" in example ? example.uses : example.run,
    expected: example.class,
    fault: faultOf(example, probe, reviser),
  }));
  const passed = examples.some(({ expected }) => expected !== "unknown") && examples.every(({ fault }) => !fault);
  return { probe: probe.id, path: probe.path, passed, examples };
}

/** Audits each example as the only step of a workflow, with all of the probes in force. */
export function testProbes(probes: readonly Probe[]): ProbeResult[] {
  const reviser = reviserOf(probes);
  return probes.map((probe) => testProbe(probe, reviser));
}
