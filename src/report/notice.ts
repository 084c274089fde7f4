import type { Excerpt, Finding, Report, Severity } from "../audit/report.ts";
import { listOf, shortLocation } from "../audit/wording.ts";
import type { Location } from "../repo/source.ts";
import { byPlace } from "./finding-text.ts";

/** Something to tell a maintainer about one place. An audit's finding is one. */
export interface Notice extends Pick<Finding, "rule" | "severity" | "message" | "location" | "chain" | "remedy"> {
  /** Tells it from the others of its list, and stays the same when lines shift. */
  readonly fingerprint: string;
  readonly excerpt?: Excerpt;
  /** The other steps that lead to the same fault. */
  readonly alsoFrom?: readonly Location[];
}

/** One for each fault, however many steps lead to it. */
export const noticesOf = (findings: readonly Finding[]): (Finding & Notice)[] =>
  byPlace(findings).map(([first, ...others]) => ({
    ...first,
    alsoFrom: others.flatMap(({ chain }) => chain.slice(0, 1)),
  }));

/** Empty if there are none. */
export const otherSteps = ({ alsoFrom = [] }: Notice): string => listOf(alsoFrom.map(shortLocation));

/** A file, or one of its lines. */
export interface Place {
  readonly path: string;
  readonly line?: number;
}

export const placeText = ({ path, line }: Place): string => (line === undefined ? path : `${path}:${line}`);

/** A file of which the result says nothing, and why. */
export interface Omission {
  readonly severity: Severity;
  readonly at: Place;
  readonly text: string;
}

export const omissionsOf = ({ unread, unsupported }: Pick<Report, "unread" | "unsupported">): Omission[] => [
  ...unread.map((at): Omission => ({ severity: "error", at, text: `Could not be read: ${at.reason}` })),
  ...unsupported.map((at): Omission => ({
    severity: "note",
    at,
    text: `Not supported (${at.system}): what it checks is not known`,
  })),
];
