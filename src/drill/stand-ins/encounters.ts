import { baseName } from "../../repo/tree.ts";
import { withoutVersion } from "../../trace/dispatch.ts";
import { fitsParts } from "../../trace/pattern.ts";
import type { Check } from "../../trace/trace.ts";
import { knownParts, Unknown } from "../../trace/value.ts";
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
  readonly isAssertion: boolean;
  /** The step that it was seen in. */
  readonly step: string;
  /** Its status, where the real program ran. */
  status?: number;
}

/** The audit makes up the names that `mktemp` gives. An unknown part may be empty, and then leaves no word behind. */
const partsOf = (text: string): string[] =>
  knownParts(text.replace(/\/tmp\/made-[\w-]+/g, Unknown.input)).map((part) => part.trim());
const programOf = (argv: readonly string[]): string => withoutVersion(baseName(argv[0] ?? ""));
const argumentsOf = (argv: readonly string[]): string => argv.slice(1).join(" ").trim();

const fits = (traced: Check, real: Pick<Check, "argv" | "cwd">): boolean =>
  fitsParts(real.cwd, partsOf(traced.cwd)) && fitsParts(argumentsOf(real.argv), partsOf(argumentsOf(traced.argv)));

const checksLike = ({ tool, kind }: Check, { checks }: Encounter): Check[] =>
  checks.filter((check) => check.tool === tool && check.kind === kind);

/** The traced check as the real call has it. One call may hold a check that gates and one like it that does not. */
export function ownCheck(traced: Check, encounter: Encounter): Check | undefined {
  const alike = checksLike(traced, encounter);
  return alike.find(({ fate }) => fate.outcome === traced.fate.outcome) ?? alike[0];
}

function isRunOf(traced: Check, encounter: Encounter): boolean {
  const { place, argv, checks, isAssertion } = encounter;
  if (place !== undefined) return place === placeOfTest(traced) && (argv.length === 1 || fits(traced, encounter));
  if (checksLike(traced, encounter).some((check) => fits(traced, check))) return true;
  // A program that is given on standard input cannot be read from its command line.
  const isUnread = checks.every(({ basis }) => basis === "opaque") && traced.fate.outcome === "gates";
  const isSame = programOf(traced.argv) === programOf(argv) && fits(traced, encounter);
  return isSame && (isAssertion || (isUnread && traced.basis !== "tool"));
}

const patternOf = ({ cwd, argv }: Check): string => [...partsOf(cwd), ...partsOf(argumentsOf(argv))].join("*");

const distinct = (encounters: readonly Encounter[]): Encounter[] =>
  encounters.filter(({ identity }, index) => encounters.findIndex((other) => other.identity === identity) === index);

/** Checks that read alike, such as the turns of a loop, are paired with the calls in order, or else first and last. */
function inTurn(traced: Check, alike: readonly Check[], runs: readonly Encounter[]): Encounter | undefined {
  // One call may be two checks, as a linter that mends some faults and fails on the rest is.
  const callOf = ({ cwd, argv }: Check): string => [cwd, ...argv].join("\0");
  const twins = [...new Set(alike.map(callOf))];
  const turn = twins.indexOf(callOf(traced));
  if (twins.length < 2 || twins.length === runs.length) return runs[Math.max(turn, 0)];
  if (turn === twins.length - 1) return runs.at(-1);
  return turn === 0 && runs.length > 1 ? runs[0] : undefined;
}

/** The call that is the traced check. `all` are the checks of its step: a call belongs to the one that says most about it. */
export function encounterOf(traced: Check, all: readonly Check[], seen: readonly Encounter[]): Encounter | undefined {
  const alike = all.filter(({ tool, kind }) => tool === traced.tool && kind === traced.kind);
  const rivals = alike.filter(({ key }) => key !== traced.key);
  const pattern = patternOf(traced);
  const runs = seen.filter(
    (each) =>
      isRunOf(traced, each) &&
      !rivals.some((rival) => patternOf(rival).length > pattern.length && isRunOf(rival, each)),
  );
  const twins = alike.filter((check) => patternOf(check) === pattern && placeOfTest(check) === placeOfTest(traced));
  if (runs.length > 0) return inTurn(traced, twins, distinct(runs));

  // The audit shortens a long list of files, and then nothing fits. The tool's only other call is the check.
  const [only, ...others] = distinct(seen).filter(
    (each) =>
      (each.place === undefined ? ownCheck(traced, each) : each.place === placeOfTest(traced)) &&
      !rivals.some((rival) => isRunOf(rival, each)),
  );
  const isAlone = rivals.every((rival) => seen.some((each) => isRunOf(rival, each)));
  return isAlone && others.length === 0 && traced.fate.outcome !== "never_runs" ? only : undefined;
}
