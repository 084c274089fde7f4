import { linesOf } from "../../audit/locations.ts";
import { code } from "../../audit/wording.ts";
import type { Repo } from "../../repo/repo.ts";
import { invocationOf } from "../job/command-line.ts";
import { inconclusive, type Ruling } from "../report.ts";
import { publishes } from "../job/scene.ts";
import type { Target } from "../targets.ts";

/** Every job has a `GITHUB_TOKEN`, and tools take it only to be spared a rate limit. */
const SECRET = /\$\{\{[^}]*\bsecrets\.(?!github_token\b)(\w+)/i;

/** The result of a check that the pipeline's wiring settles, or that cannot be put to the test. */
export function ruleWithoutRunning(repo: Repo, { step, reported, leg, observation }: Target): Ruling | undefined {
  const { basis, reason, tool } = reported;
  if (reason?.code === "condition-never-holds" || reason?.code === "wrong-code")
    return { result: "missed", reason: reason.detail, assumed: true };
  if (basis === "opaque") return inconclusive(`${code(tool)} is not known to be a check`);
  if (basis === "model" || basis === "author" || basis === "rerecorded")
    return inconclusive("its verdict is not computed from the code, so no defect is sure to change it");

  const { path, line, endLine } = step.edge.location;
  const secret = SECRET.exec(
    linesOf(repo, path)
      .slice(line - 1, endLine)
      .join("\n"),
  )?.[1];
  if (secret !== undefined) return inconclusive(`the step needs the secret ${code(secret)}`);
  if (basis === "relay") return undefined;

  const run = leg?.steps.runs[observation.order];
  const work = run?.work;
  if (!work) return inconclusive(reason?.detail ?? "the step runs only on an earlier result that cannot be had here");
  if (publishes(run)) return inconclusive("the step publishes or deploys, and is never run");
  if (work.kind === "action") return inconclusive(`${code(work.name)} is an action, which only its CI system can run`);
  return work.kind === "script" && !invocationOf(work.interpreter, "")
    ? inconclusive("the step's shell cannot be had in the sandbox")
    : undefined;
}
