import { resolve } from "node:path";
import * as admission from "../admit/index.ts";
import { count } from "../audit/wording.ts";
import { InputError } from "../repo/errors.ts";
import { toJson } from "../report/json.ts";
import { listItem } from "../report/markdown.ts";
import { oneLine } from "../report/prose.ts";
import { parseShard } from "../shard.ts";
import { exitOnInterrupt } from "./interrupt.ts";
import { deliver, INCONCLUSIVE, MISUSE, terminalFor } from "./output.ts";

export interface AdmitFlags {
  repo?: string;
  baseline?: string;
  repair?: string;
  oracleFrom?: string;
  oracle?: string[];
  expect?: string;
  at?: string;
  stack?: string[];
  exception?: string;
  test?: string[];
  control?: string[];
  junit?: string[];
  product?: string[];
  heldOut?: boolean;
  env?: string;
  prepare: boolean;
  repeats?: number;
  timeout?: number;
  allowRefused?: boolean;
  provenance?: boolean;
  spec?: string[];
  record?: string;
  jobs?: number;
  shard?: string;
  verify?: string;
  sign?: string;
  reviewer?: string;
  format: "text" | "json" | "markdown";
  output?: string;
}

const STATUSES: Record<admission.Verdict, number> = { admitted: 0, rejected: 1, inconclusive: INCONCLUSIVE };

const onProgress = (text: string): void => void process.stderr.write(`${oneLine(text)}\n`);

function deliverLines(json: object, lines: readonly string[], { format, output }: AdmitFlags): void {
  const write = format === "markdown" ? (line: string) => listItem(line) : (line: string) => `${oneLine(line)}\n`;
  deliver(format === "json" ? toJson(json) : lines.map(write).join(""), output);
}

/** The flags that say how to run on this machine, and so go before a spec file's word. */
function settingsOf(
  { env, prepare, repeats, timeout, allowRefused, provenance }: AdmitFlags,
  limits?: admission.Spec["limits"],
) {
  if (repeats === 1) throw new InputError("--repeats must be at least 2, or a flaky test would not show");
  return {
    ...(env !== undefined && { env: resolve(env) }),
    ...(!prepare && { prepare }),
    ...(repeats && { repeats }),
    ...(timeout && { limits: { ...limits, seconds: timeout } }),
    ...(allowRefused && { allowRefused }),
    ...(provenance && { provenance }),
  };
}

async function runOne(spec: admission.Spec, flags: AdmitFlags): Promise<number> {
  const { record, folder, resumed } = await admission.admitAndRecord(spec, flags.record, { onProgress });
  const formats = {
    text: () => admission.renderAdmissionText(record, terminalFor(flags.output)),
    json: () => toJson({ ...record, folder }),
    markdown: () => admission.renderAdmissionMarkdown(record),
  };
  deliver(formats[flags.format](), flags.output);
  if (folder)
    onProgress(
      resumed ? `These inputs were recorded already; remove ${folder} to run them again.` : `Recorded in ${folder}.`,
    );
  return STATUSES[record.verdict];
}

const itemLine = (item: admission.BatchItem): string =>
  "error" in item
    ? `not run  ${item.spec}: ${item.error}`
    : `${item.verdict} (${item.level})  ${item.spec}${item.reasons.map(({ text }) => `: ${text}`).join("")}`;

async function runSpecs(paths: readonly string[], flags: AdmitFlags): Promise<number> {
  const files = admission.specFiles(paths);
  const adjust = (spec: admission.Spec): admission.Spec => ({ ...spec, ...settingsOf(flags, spec.limits) });
  const [only] = files;
  if (only !== undefined && paths.length === 1 && only === paths[0] && flags.shard === undefined)
    return runOne(adjust(admission.readSpec(only)), flags);
  const batch = await admission.admitBatch(files, {
    record: flags.record,
    jobs: flags.jobs,
    shard: flags.shard === undefined ? undefined : parseShard(flags.shard),
    adjust,
    onProgress,
  });
  const totals = Object.entries(batch.cases).flatMap(([material, { admitted, rejected, inconclusive }]) => {
    const all = admitted + rejected + inconclusive;
    return all > 0
      ? `${count(all, `${material} case`)}: ${admitted} admitted, ${rejected} rejected, ${inconclusive} inconclusive`
      : [];
  });
  deliverLines(batch, [...batch.specs.map(itemLine), ...totals], flags);
  return batch.specs.some((item) => "error" in item) ? MISUSE : STATUSES[batch.verdict];
}

function review(folder: string, flags: AdmitFlags): number {
  const { record, sha256, faults, signOffs } =
    flags.sign === undefined ? admission.verifyRecord(folder) : admission.signOff(folder, flags.reviewer ?? "");
  const signed = signOffs.map(({ reviewer, date }) => `signed off by ${reviewer} on ${date.slice(0, 10)}`);
  const lines = [
    `${record.verdict} (${record.level}), record ${sha256}`,
    ...faults,
    ...(signed.length > 0 ? signed : ["not signed off"]),
  ];
  deliverLines({ verdict: record.verdict, level: record.level, sha256, faults, signOffs }, lines, flags);
  return Number(faults.length > 0);
}

async function propose(change: Parameters<typeof admission.proposeSpec>[0], flags: AdmitFlags): Promise<number> {
  const { spec, gap } = await admission.proposeSpec(change, { onProgress });
  deliver(
    flags.format === "json" ? toJson({ verdict: "inconclusive", proposal: spec, gap }) : admission.specText(spec),
    flags.output,
  );
  onProgress(
    gap === undefined
      ? "This is a proposal. See that `expect` is the failure that matters, then run it with --spec."
      : `This is a proposal, and \`expect\` is yet to be filled in: ${gap}`,
  );
  return STATUSES.inconclusive;
}

export async function runAdmit(command: readonly string[], flags: AdmitFlags): Promise<number> {
  exitOnInterrupt();
  const { repo = ".", repair, oracle, expect: message, at, stack, exception } = flags;
  const stored = flags.sign ?? flags.verify;
  if (command.length > 0 && (stored ?? flags.spec))
    throw new InputError(`"${command[0]}": a command does not go with --spec, --sign or --verify`);
  if (stored !== undefined) return review(stored, flags);
  if (flags.spec) return runSpecs(flags.spec, flags);
  if (repair === undefined) throw new InputError("give the fix as --repair REV, or a spec as --spec FILE");
  if (flags.shard !== undefined) throw new InputError("--shard splits a batch, and so needs --spec");
  if (flags.baseline === undefined && /^[./]/.test(repair))
    throw new InputError("a folder has no parent; give --baseline");
  const change = { repo, baseline: flags.baseline ?? `${repair}^`, repair, ...settingsOf(flags) };
  if (!oracle && message === undefined && command.length === 0) return propose(change, flags);
  if (!oracle) throw new InputError("--oracle is missing: name the tests to lay over both sides");
  if (!message?.trim())
    throw new InputError("--expect is missing: give part of the message with which the baseline fails");
  if (command.length === 0)
    throw new InputError("the command is missing: write it after --, as in `-- pytest tests/test_x.py`");
  const spec = admission.specFrom({
    version: admission.SPEC_VERSION,
    ...change,
    material: flags.heldOut ? "held-out" : "development",
    oracle: { from: flags.oracleFrom ?? repair, paths: oracle },
    command,
    expect: { message, at, stack, exception },
    tests: flags.test,
    controls: flags.control,
    junit: flags.junit,
    product: flags.product,
  });
  return runOne(spec, flags);
}
