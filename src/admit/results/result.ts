export interface Frame {
  readonly file: string;
  readonly line: number;
  readonly function: string;
}

export interface Failure {
  readonly phase: "test" | "setup" | "timeout";
  readonly message: string;
  readonly exception?: string;
  /** From the outside in. */
  readonly frames: readonly Frame[];
}

export const STATUSES = ["passed", "failed", "skipped", "expected_failure"] as const;

/** One report of one test. A test that is reported twice passes only if both reports say so. */
export interface TestResult {
  readonly id: string;
  /** The other ways in which users name it. */
  readonly aliases: readonly string[];
  /** False if it is known to stand in a file that is no part of the oracle. */
  readonly inOracle: boolean;
  readonly status: (typeof STATUSES)[number];
  readonly failure?: Failure;
}

/** Where the code of a run came from. */
export interface Origins {
  /** Files of the tree. */
  readonly loaded: readonly string[];
  /** Packages of the environment that have the name of one in the tree. */
  readonly installedCopies: readonly string[];
}

/** What a runner said of one run. */
export interface Observation {
  readonly tests: readonly TestResult[];
  /** What went wrong outside any test, such as an import. */
  readonly problems: readonly string[];
  readonly origins?: Origins;
}

/** Whether `name` is this test's, or that of a file, suite or parametrised test that holds it. */
export function answersTo({ id, aliases }: TestResult, given: string): boolean {
  const name = given.replace(/^\.\//, "");
  return [id, ...aliases].some(
    (own) => own === given || (own.startsWith(name) && /^($|::|\[|\/| > )/.test(own.slice(name.length))),
  );
}
