import { readJunit } from "../results/junit.ts";
import { readLibtestLines } from "../results/libtest.ts";
import { readTap } from "../results/tap.ts";
import { CARGO_SETTINGS } from "./cargo.ts";
import { GO_SETTINGS } from "./go.ts";
import { JAVASCRIPT_SETTINGS } from "./javascript.ts";
import { PYTHON_SETTINGS } from "./python.ts";
import type { Runner } from "./runner.ts";

const BUILD_SETTINGS =
  /(^|\/)(pom\.xml|[^/]*\.gradle(\.kts)?|(mvn|gradle)w|(GNUm|[Mm])akefile|Rakefile|Gemfile(\.lock)?|\.rspec|phpunit\.xml[\w.]*|\.proverc|(\.mvn|gradle)(\/.*)?)$/;
/** Where Maven and Gradle leave their reports. */
export const USUAL_REPORTS = ["target/surefire-reports", "build/test-results"];

/** Any other command. It is run as it is, and must leave JUnit XML, or print TAP or libtest's lines. */
export const otherRunner: Runner = {
  name: "other",
  programs: [],
  settings: new RegExp(
    [PYTHON_SETTINGS, JAVASCRIPT_SETTINGS, GO_SETTINGS, CARGO_SETTINGS, BUILD_SETTINGS]
      .map(({ source }) => source)
      .join("|"),
  ),
  handles: () => true,
  plan: ({ command, oracle, junit }) => ({
    argv: command.argv,
    env: command.env,
    oracle,
    hasCanaries: false,
    keep: junit,
    read({ stdout, written, kept }) {
      const reports = [...written, ...kept].filter(([path]) => path.endsWith(".xml") || junit.includes(path));
      if (reports.length > 0) return readJunit(new Map(reports));
      const tests = readLibtestLines(stdout);
      return { ...(tests.length > 0 ? { tests, problems: [] } : readTap(stdout)), fromLines: true };
    },
  }),
};
