import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { InputError, messageOf } from "../../repo/errors.ts";
import { sha256 } from "../../repo/hashes.ts";
import { toJson } from "../../report/json.ts";
import { readVersioned } from "../../stored.ts";
import type { Experiment } from "../experiment.ts";
import { type Admission, type AdmissionRecord, RECORD_VERSION } from "./record.ts";
import { renderAdmissionMarkdown } from "./render.ts";

const RECORD_FILE = "record.json";
const BRIEF_FILE = "brief.md";
const SIGN_OFF_VERSION = 1;

/** Other inputs give another folder, so no record is ever replaced. */
export const folderFor = (root: string, { name, inputs }: Pick<Experiment, "name" | "inputs">): string =>
  join(root, `${name.replace(/[^\p{L}\p{N}_-]+/gu, "-").slice(0, 60)}-${inputs.slice(0, 12)}`);

/** The folder appears whole or not at all, so a run that is killed leaves nothing to mistake for a record. */
export function storeRecord(folder: string, { record, logs }: Admission): void {
  const draft = mkdtempSync(join(dirname(folder), ".draft-"));
  try {
    mkdirSync(join(draft, "logs"));
    const brief = renderAdmissionMarkdown(record);
    for (const [path, text] of [
      ...logs,
      [RECORD_FILE, toJson({ ...record, brief: { path: BRIEF_FILE, sha256: sha256(brief) } })],
      [BRIEF_FILE, brief],
    ] as const)
      writeFileSync(join(draft, path), text, { flush: true });
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw new InputError(`cannot write ${folder}: ${messageOf(error)}`);
  }
}

const StoredRecord = v.looseObject({
  verdict: v.picklist(["admitted", "rejected", "inconclusive"]),
  repairAuthors: v.array(v.string()),
  rows: v.array(
    v.looseObject({ runs: v.array(v.looseObject({ log: v.object({ path: v.string(), sha256: v.string() }) })) }),
  ),
  freeze: v.looseObject({}),
});

export interface Stored {
  readonly record: AdmissionRecord;
  /** Of record.json, which holds the hash of every log and input. */
  readonly sha256: string;
}

export function readRecord(folder: string): Stored {
  const [record, content] = readVersioned(join(folder, RECORD_FILE), "schemaVersion", RECORD_VERSION, StoredRecord);
  return { record: record as unknown as AdmissionRecord, sha256: sha256(content) };
}

const SignOff = v.object({ version: v.number(), record: v.string(), reviewer: v.string(), date: v.string() });
export type SignOff = v.InferOutput<typeof SignOff>;

export interface Verification extends Stored {
  /** What no longer matches its hash. */
  readonly faults: readonly string[];
  readonly signOffs: readonly SignOff[];
}

export function verifyRecord(folder: string): Verification {
  const stored = readRecord(folder);
  const signOffs = readdirSync(folder)
    .filter((name) => /^sign-off-\w+\.json$/.test(name))
    .map((name) => readVersioned(join(folder, name), "version", SIGN_OFF_VERSION, SignOff)[0]);
  const isIntact = (path: string, hash: string): boolean =>
    existsSync(join(folder, path)) && sha256(readFileSync(join(folder, path))) === hash;
  const faults = [
    ...[stored.record.brief, ...stored.record.rows.flatMap(({ runs }) => runs.map(({ log }) => log))].flatMap((file) =>
      !file || isIntact(file.path, file.sha256) ? [] : `${file.path} is missing or changed`,
    ),
    ...signOffs
      .filter(({ record }) => record !== stored.sha256)
      .map(({ reviewer }) => `${reviewer} signed off another record than this`),
  ];
  return { ...stored, faults, signOffs: signOffs.filter(({ record }) => record === stored.sha256) };
}

export function signOff(folder: string, reviewer: string): Verification {
  const { record, sha256: hash, faults } = verifyRecord(folder);
  if (faults.length > 0) throw new InputError(`${folder}: ${faults[0]}`);
  const parts = reviewer
    .split(/[<>]/)
    .map((part) => part.trim().toLowerCase())
    .filter(Boolean);
  if (parts.length === 0) throw new InputError("--reviewer needs a name");
  if (record.repairAuthors.some((author) => parts.includes(author.toLowerCase())))
    throw new InputError(`${reviewer} wrote or committed the repair; the reviewer must be someone else`);
  const signed: SignOff = { version: SIGN_OFF_VERSION, record: hash, reviewer, date: new Date().toISOString() };
  writeFileSync(join(folder, `sign-off-${sha256(reviewer).slice(0, 12)}.json`), toJson(signed));
  return verifyRecord(folder);
}
