import { gatingChecks } from "../../audit/edges/steps.ts";
import type { Audit } from "../../audit/index.ts";
import type { ReportCheck } from "../../audit/report.ts";
import { withoutWorkspace } from "../../audit/runtime-text.ts";
import { quoteForShell } from "../../trace/arguments.ts";
import type { Check } from "../../trace/trace.ts";
import { isKnown } from "../../trace/value.ts";
import type { Checks } from "../gates/subject.ts";

/** What a program cannot be started without. Other launchers only pick an environment, which the sandbox has. */
const LAUNCHER = /^(python[\d.]* -m|bundle exec|go tool) /;
/** A script or task of the repository, with arguments that need no quotes. */
const OWN_SCRIPT =
  /^(\.\/|(ba)?sh |node |python3? |ruby |make\b|just\b|(bundle exec )?rake\b|(npm|pnpm|yarn) )[\w ./:=-]*$/;
/** What the CI system or the machine sets, as against the pipeline. */
const SYSTEM_VARIABLE =
  /^(CI|CIRCLECI|TF_BUILD|HOME|PATH|PWD|OLDPWD|INIT_CWD|SHELL|USER)$|^(GITHUB|RUNNER|CI|GITLAB|CIRCLE|BUILD|SYSTEM|AGENT|npm)_/;
const OTHER_SYSTEM = /windows|macos/i;

/** The tool itself where all its arguments are known, which leaves out the step's installing. Else the step's script. */
function lineFor({ argv, env, basis, chain, cwd }: Check, { folder }: ReportCheck): string | undefined {
  const [first = "", last = first] = [chain[0]?.label, chain.at(-1)?.label];
  const isAction = /^[\w-]+\/\S+$/.test(argv[0] ?? "");
  if (basis !== "tool" || isAction || !isKnown(cwd + argv.join("")))
    return folder === "." && OWN_SCRIPT.test(first) ? first : undefined;
  const variables = [...env]
    .filter(([name, value]) => /^\w+$/.test(name) && !SYSTEM_VARIABLE.test(name) && isKnown(value))
    .map(([name, value]) => `${name}=${quoteForShell(withoutWorkspace(value))} `);
  const words = argv.map((word) => quoteForShell(withoutWorkspace(word))).join(" ");
  const place = folder === "." ? "" : `cd ${quoteForShell(folder)} && `;
  return place + variables.join("") + (LAUNCHER.exec(last)?.[0] ?? "") + words;
}

/** The checks that can fail a pull request, as commands. */
export function checksOfCi({ steps }: Audit): Checks {
  const found = gatingChecks(steps)
    .filter(({ reported: { runsOn, basis } }) => runsOn.beforeMerge && ["tool", "assertion", "run"].includes(basis))
    .map(({ sighting, reported }) => {
      const { legs } = reported.runsOn;
      const isElsewhere = legs.length > 0 && legs.every((leg) => OTHER_SYSTEM.test(leg));
      return { reported, line: isElsewhere ? undefined : lineFor(sighting.check, reported) };
    });
  const lines = new Set(found.flatMap(({ line }) => line ?? []));
  return {
    commands: [...lines].map((line) => ({ line, isUsers: false })),
    left: found.flatMap(({ reported, line }) => (line === undefined && reported.basis === "tool" ? reported.tool : [])),
  };
}
