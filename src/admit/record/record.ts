import type { Provenance } from "../../provenance/index.ts";
import type { Confinement, Stop, Traffic } from "../../sandbox/index.ts";
import type { Control } from "../judgement/controls.ts";
import type { Reason, Verdict } from "../judgement/reason.ts";
import type { Freeze } from "../freeze.ts";
import type { Failure, TestResult } from "../results/result.ts";
import type { Designated, Level, Spec } from "../spec.ts";
import type { SideName } from "../trial.ts";

export const RECORD_VERSION = 1;

export interface RunRecord {
  readonly side: SideName;
  readonly status: number;
  readonly stopped?: Stop;
  readonly milliseconds: number;
  readonly traffic: Traffic;
  readonly events: readonly string[];
  readonly log: { readonly path: string; readonly sha256: string };
}

export interface RowRecord {
  readonly name: string;
  readonly verdict: Verdict;
  readonly reason?: Reason;
  readonly runner: string;
  /** `lines` are TAP or libtest's, which any code under test can print. */
  readonly results: "structured" | "lines";
  readonly command: readonly string[];
  /** Absent from a control row. */
  readonly expect?: Designated;
  readonly designated?: Failure & { readonly test: string };
  /** The expected tests, as the first run of each side left them. */
  readonly tests: readonly { id: string; baseline: TestResult["status"]; repair: TestResult["status"] | "missing" }[];
  /** The changed files that the repair's tests were seen to load, where the runner can tell. */
  readonly loaded?: readonly string[];
  readonly controls: readonly Control[];
  readonly runs: readonly RunRecord[];
}

export interface AdmissionRecord {
  readonly schemaVersion: typeof RECORD_VERSION;
  readonly verdict: Verdict;
  readonly level: Level;
  readonly name: string;
  /** Specs of one family count as one case. */
  readonly family: string;
  readonly material: Spec["material"];
  /** Where the oracle's new content comes from. From the `repair`, the fix and its test have one author. */
  readonly oracleAuthor: "repair" | "baseline" | "supplied";
  readonly sameAuthor: boolean;
  /** The repair's author and committer, who cannot be its reviewer. */
  readonly repairAuthors: readonly string[];
  readonly reasons: readonly Reason[];
  readonly resolved: readonly string[];
  readonly pending: readonly string[];
  readonly changed: readonly string[];
  readonly setAside: readonly string[];
  /** Paths that the user declared to be the product, whatever they look like. */
  readonly product: readonly string[];
  readonly rows: readonly RowRecord[];
  readonly sandbox: Confinement | undefined;
  readonly freeze: Freeze;
  readonly provenance?: Provenance;
  /** In a stored record, the brief beside it. */
  readonly brief?: RunRecord["log"];
  /** A hash of the spec and the freeze. With the same inputs, the same experiment is run. */
  readonly inputs: string;
}

export interface Admission {
  readonly record: AdmissionRecord;
  /** By their paths in the record's folder. */
  readonly logs: ReadonlyMap<string, string>;
}
