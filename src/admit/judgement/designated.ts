import { answersTo, type Failure, type Frame, type TestResult } from "../results/result.ts";
import type { Designated } from "../spec.ts";

/** A name that the baseline lacks fails any test that uses it, whatever the test asserts. */
const IMPORT_FAILURE =
  /^(E +)?(ImportError|ModuleNotFoundError)\b|^collection failure|Cannot find (module|package) '|Failed to (load url|resolve import)|does not provide an export named/m;
/** A TAP point's first line is its title. Where the test crashed, no assertion put it there. */
const CRASHED_POINT = /^not ok .*(?=\n[\s\S]*\b(Type|Reference|Syntax)Error\b)/;
const TIMEOUT = /^Failed: Timeout\b/;

export function phaseOf(failure: Failure, { exception }: Designated): Failure["phase"] | "import" {
  if (TIMEOUT.test(failure.message)) return "timeout";
  return IMPORT_FAILURE.test(failure.message) && (exception === undefined || exception !== failure.exception)
    ? "import"
    : failure.phase;
}

/** A place is a function's name, a file, or a file with a line or a function after a colon. */
function isAt({ file, line, function: name }: Frame, place: string): boolean {
  const [path = "", detail] = place.split(":");
  const isInFile = `/${file}`.endsWith(`/${path}`) || (!file.includes("/") && path.endsWith(`/${file}`));
  return detail === undefined ? isInFile || name === path : isInFile && (detail === String(line) || detail === name);
}

function passesThrough(frames: readonly Frame[], places: readonly string[]): boolean {
  let reached = 0;
  for (const frame of frames) if (reached < places.length && isAt(frame, places[reached] ?? "")) reached++;
  return reached === places.length;
}

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** How a test's failure differs from the designated one; nothing if it is that one. */
export function mismatch(test: TestResult, designated: Designated): string | undefined {
  const { failure } = test;
  const { message = "", exception, at, stack = [] } = designated;
  if (!failure) return "with no message";
  const phase = phaseOf(failure, designated);
  if (phase !== "test") return { setup: "in its set-up", timeout: "by a time-out", import: "in an import" }[phase];
  if (designated.test !== undefined && !answersTo(test, designated.test)) return `but ${designated.test} does not`;
  if (
    !squeezed(message.startsWith("not ok") ? failure.message : failure.message.replace(CRASHED_POINT, "")).includes(
      squeezed(message),
    )
  )
    return "with another message";
  if (exception !== undefined && !`.${failure.exception}`.endsWith(`.${exception}`)) return "with another exception";
  if (at !== undefined && !passesThrough(failure.frames, [at])) return `elsewhere than at ${at}`;
  return passesThrough(failure.frames, stack) ? undefined : "with another call stack";
}
