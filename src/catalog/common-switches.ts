import type { Switch, Term } from "./entry.ts";

/** Variables by which test suites in any language are told to write their expected values. */
export const RECORDING_VARIABLES: readonly Term[] = [
  "$UPDATE_SNAPSHOTS",
  "$UPDATE_SNAPSHOT",
  "$SNAPSHOT_UPDATE",
  "$UPDATE_GOLDEN",
  "$UPDATE_GOLDENS",
  "$GOLDEN_UPDATE",
  "$UPDATE_EXPECT",
];

export const EXIT_ZERO: Switch = { when: ["--exit-zero"], effect: "verdict-off" };

export const NEEDS_CHECK: Switch = { unless: ["--check"], effect: "rewrites" };

export const FINDS_NO_FILES: Switch = {
  when: ["no-files"],
  effect: "no-input",
  detail: "its paths and globs match no file, and it passes on that",
};

export const MATCHES_NO_TEST: Switch = {
  when: ["no-match"],
  effect: "no-input",
  detail: "no test's name matches {}, and {tool} passes with none run",
  remedy: "Correct the filter, or remove it.",
};

/** Filters that are meant to match nothing, so that the tests are only loaded. */
export const NO_TEST_NAMES =
  "no_test*|notest*|none|nothing|nomatch*|no_match*|nope|xxx*|zzz*|*nonexist*|*notexist*|*not_exist*";

/** The rest of a switch for a linter's fixing mode, which fails on what it cannot fix and on nothing else. */
export const FIXES: Switch = {
  effect: "rewrites",
  kind: "lint",
  detail: "with {}, faults that have an automatic fix are mended in the runner's copy and pass",
};

/** The rest of a switch for a way to load or compile tests without running them. */
export const ONLY_LOADS: Switch = {
  effect: "skipped",
  kind: "compile",
  detail: "{} makes {tool} load the tests and run none of them",
};

/** Names that mark a program as one that writes the repository's files, and is not its product. */
export const GENERATOR_NAMES = "gen|gen-*|gen_*|*-gen|*_gen|*codegen*|*docgen*|*gendoc*|*generat*";
