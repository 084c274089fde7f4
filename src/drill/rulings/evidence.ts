import { stripVTControlCharacters } from "node:util";
import { plainLocation } from "../../audit/locations.ts";
import { code, shortLocation } from "../../audit/wording.ts";
import { maskSecrets } from "../../secrets.ts";
import { failedStep } from "../job/clean-run.ts";
import type { Scene } from "../job/scene.ts";
import type { Take } from "../job/take.ts";
import { type JobEnd, type Played, tolerates } from "../job/walk.ts";
import { inconclusive, type Ruling } from "../report.ts";

const MAX_LOG_LENGTH = 8000;

/** What was seen of the drilled step, to go with any result. */
export function evidenceOf({ scene, take }: { scene: Scene; take: Take }): Pick<Ruling, "status" | "log"> {
  const own = failedStep(scene, take) ?? take.played.findLast(({ order, ending }) => ending && order === scene.order);
  // The first cut may split a secret, so the second comes after the masking.
  const log = maskSecrets(stripVTControlCharacters(take.output.slice(-2 * MAX_LOG_LENGTH))).slice(-MAX_LOG_LENGTH);
  return { status: take.stopped ? undefined : (own ?? take.red?.at)?.ending?.status, log };
}

const nameOf = ({ step: { sites } }: Played): string =>
  sites[0] ? `the step at ${shortLocation(sites[0].at)}` : "a step";

/** What a red step means for the pipeline. */
export function rulingOnRed({ leg: { leg }, order }: Scene, { at, isCertain }: NonNullable<JobEnd["red"]>): Ruling {
  const later = at.order === order ? undefined : at.step.sites[0];
  const step = later ? nameOf(at) : "the step";
  const isTolerated = tolerates(leg.tolerated, at.ending?.status ?? 1);
  const setting = code(leg.tolerated.text ?? "");
  if (isTolerated)
    return { result: "missed", reason: `${step} failed, and ${setting} on the job keeps the pipeline green` };
  if (!isCertain || isTolerated === undefined)
    return inconclusive(`${step} failed, and a value that is only known in CI decides whether that fails the pipeline`);
  return { result: "caught", reason: `${step} failed the job`, through: later && plainLocation(later.at) };
}

/** Whether a step that was left out could have failed. */
export const mightFail = ({ ending, trace }: Played): boolean =>
  !ending && (trace.checks.length > 0 || trace.status !== 0);

export const rulingOnUnseen = (step: Played): Ruling =>
  inconclusive(`${nameOf(step)} may raise the failure, and cannot be run here`);
