export { admitAndRecord, admitBatch, type Batch, type BatchItem, specFiles } from "./batch.ts";
export type { Verdict } from "./judgement/reason.ts";
export { admit, type AdmitOptions } from "./experiment.ts";
export { type Proposal, proposeSpec, specText, tryOut } from "./propose.ts";
export type { Admission, AdmissionRecord } from "./record/record.ts";
export { renderAdmissionMarkdown, renderAdmissionText } from "./record/render.ts";
export { signOff, type Verification, verifyRecord } from "./record/store.ts";
export { readSpec, type Spec, SPEC_VERSION, specFrom, type SpecInput } from "./spec.ts";
