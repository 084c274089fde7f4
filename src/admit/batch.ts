import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { InputError, messageOf } from "../repo/errors.ts";
import { openSandbox } from "../sandbox/index.ts";
import { type Shard, takeShard } from "../shard.ts";
import { gravest, type Verdict } from "./judgement/reason.ts";
import { type AdmitOptions, setUp } from "./experiment.ts";
import type { AdmissionRecord } from "./record/record.ts";
import { folderFor, readRecord, storeRecord } from "./record/store.ts";
import { readSpec, type Spec } from "./spec.ts";

export interface Recorded {
  readonly record: AdmissionRecord;
  readonly folder?: string;
  /** It was there already, for the very same inputs. */
  readonly resumed: boolean;
}

/** Runs a spec and keeps its record under `root`, unless that record is there already. */
export async function admitAndRecord(spec: Spec, root: string | undefined, options: AdmitOptions): Promise<Recorded> {
  try {
    if (root !== undefined) mkdirSync(root, { recursive: true });
  } catch (error) {
    throw new InputError(`cannot write ${root}: ${messageOf(error)}`);
  }
  const experiment = await setUp(spec, options);
  if (root === undefined) return { record: (await experiment.run()).record, resumed: false };
  const folder = folderFor(root, experiment);
  const resumed = existsSync(folder);
  if (!resumed) storeRecord(folder, await experiment.run());
  return { record: readRecord(folder).record, folder, resumed };
}

/** Each file, and the specs directly in each folder. */
export function specFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(path).flatMap((name) => (/\.(ya?ml|json)$/.test(name) ? join(path, name) : []))
      : path,
  );
  if (files.length === 0) throw new InputError(`${paths.join(", ")}: no .yml, .yaml or .json spec is there`);
  return [...new Set(files)].sort();
}

export type BatchItem = { readonly spec: string } & (
  | (Pick<AdmissionRecord, "name" | "family" | "material" | "level" | "verdict" | "reasons"> & Omit<Recorded, "record">)
  | { readonly error: string }
);

export interface Batch {
  readonly schemaVersion: 1;
  /** The gravest of the specs'. One that could not be run is inconclusive. */
  readonly verdict: Verdict;
  /** Families, not specs or rows. One is held out, or admitted, only if all its specs are. */
  readonly cases: Record<Spec["material"], Record<Verdict, number>>;
  readonly specs: readonly BatchItem[];
}

export interface BatchOptions extends AdmitOptions {
  readonly record?: string;
  readonly jobs?: number;
  readonly shard?: Shard;
  /** Changes each spec before it is run. */
  readonly adjust: (spec: Spec) => Spec;
}

export async function admitBatch(
  files: readonly string[],
  { record: root, jobs = 1, shard, adjust, ...options }: BatchOptions,
): Promise<Batch> {
  const sandbox = options.sandbox ?? (await openSandbox());
  const runOne = async (spec: string): Promise<BatchItem> => {
    try {
      const { record, ...stored } = await admitAndRecord(adjust(readSpec(spec)), root, { ...options, sandbox });
      const { name, family, material, level, verdict, reasons } = record;
      return { spec, name, family, material, level, verdict, reasons, ...stored };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { spec, error: error.message };
    }
  };
  const specs = await pLimit(jobs).map(takeShard(files, shard), runOne);
  const none = (): Record<Verdict, number> => ({ admitted: 0, rejected: 0, inconclusive: 0 });
  const cases = { development: none(), "held-out": none() };
  const done = specs.filter((item) => "verdict" in item);
  for (const family of new Set(done.map((item) => item.family))) {
    const members = done.filter((item) => item.family === family);
    const material = members.every((item) => item.material === "held-out") ? "held-out" : "development";
    cases[material][gravest(members.map(({ verdict }) => verdict))]++;
  }
  return {
    schemaVersion: 1,
    verdict: gravest(specs.map((item) => ("verdict" in item ? item.verdict : "inconclusive"))),
    cases,
    specs,
  };
}
