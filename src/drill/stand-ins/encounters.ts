import { baseName } from "../../repo/tree.ts";
import { withoutVersion } from "../../trace/dispatch.ts";
import { fitsParts } from "../../trace/pattern.ts";
import type { Check } from "../../trace/trace.ts";
import { knownParts } from "../../trace/value.ts";
import { placeOfTest } from "./marks.ts";

/** A call that a stand-in saw, and that may be a check. */
export interface Encounter {
  /** The same for every call with these arguments in this folder, in any run. */
  readonly identity: string;
  readonly argv: readonly string[];
  readonly cwd: string;
  /** The checks that the program makes itself with these arguments. */
  readonly checks: readonly Check[];
  /** For a shell's own `test`: where it is written. */
  readonly place?: string;
  /** It is a utility's yes or no, either of which may be the failure. */
  readonly isQuestion: boolean;
  /** The step that it was seen in. */
  readonly step: string;
  /** Its status, where the real program ran. */
  status?: number;
}

/** An unknown part may be empty, and then leaves no word behind. */
const partsOf = (text: string): string[] => knownParts(text).map((part) => part.trim());
const programOf = (argv: readonly string[]): string => withoutVersion(baseName(argv[0] ?? ""));
const argumentsOf = (argv: readonly string[]): string => argv.slice(1).join(" ").trim();

const fits = (traced: Check, real: Pick<Check, "argv" | "cwd">): boolean =>
  fitsParts(real.cwd, partsOf(traced.cwd)) && fitsParts(argumentsOf(real.argv), partsOf(argumentsOf(traced.argv)));

export const ownCheck = ({ tool, kind }: Check, { checks }: Pick<Encounter, "checks">): Check[] =>
  checks.filter((check) => check.tool === tool && check.kind === kind);

function isRunOf(traced: Check, encounter: Encounter): boolean {
  const { place, argv, checks, isQuestion } = encounter;
  if (place !== undefined) return place === placeOfTest(traced) && (argv.length === 1 || fits(traced, encounter));
  if (ownCheck(traced, encounter).some((check) => fits(traced, check))) return true;
  // A program that is given on standard input cannot be read from its command line.
  const isUnread = checks.every(({ basis }) => basis === "opaque") && traced.fate.outcome === "gates";
  const isSame = programOf(traced.argv) === programOf(argv) && fits(traced, encounter);
  return isSame && (isQuestion || (isUnread && traced.basis !== "tool"));
}

const knownLength = ({ cwd, argv }: Check): number => partsOf(cwd + argumentsOf(argv)).join("").length;

/**
 * The call that is the traced check, among those of its step. `others` are the step's checks: a call belongs to the
 * one that says most about it. Of the turns of a loop the first is taken, unless the audit says that only the last gates.
 */
export function encounterOf(
  traced: Check,
  others: readonly Check[],
  seen: readonly Encounter[],
): Encounter | undefined {
  const rivals = others.filter(
    ({ key, tool, kind }) => key !== traced.key && tool === traced.tool && kind === traced.kind,
  );
  const unclaimed = (least: number) => (encounter: Encounter) =>
    !rivals.some((rival) => knownLength(rival) > least && isRunOf(rival, encounter));
  const runs = seen.filter((encounter) => isRunOf(traced, encounter)).filter(unclaimed(knownLength(traced)));
  const hasLostTurns = rivals.some((rival) => rival.fate.outcome === "lost" && fits(rival, traced));
  if (runs.length > 0) return runs.at(traced.fate.outcome === "gates" && hasLostTurns ? -1 : 0);

  // The audit shortens a long list of files, and then nothing fits. The tool's only other call is the check.
  const rest = seen
    .filter(unclaimed(-1))
    .filter(({ place, ...encounter }) =>
      place === undefined ? ownCheck(traced, encounter).length > 0 : place === placeOfTest(traced),
    );
  const isAlone = rivals.every((rival) => seen.some((encounter) => isRunOf(rival, encounter)));
  const isUnreached = traced.fate.outcome === "never_runs";
  return isAlone && !isUnreached && new Set(rest.map(({ identity }) => identity)).size === 1 ? rest[0] : undefined;
}
