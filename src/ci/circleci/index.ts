import type { Data } from "../../repo/data.ts";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import type { CiReader, Pipeline, Reading } from "../pipeline.ts";
import { isOn, withValue } from "../common/data.ts";
import { Expansion, joinReadings, malformed } from "../common/expansion.ts";
import { CIRCLECI_FILE, CIRCLECI_FOLDER } from "../files.ts";
import { idleJob } from "../common/steps.ts";
import { valuesOn, variants } from "../common/variants.ts";
import { Library } from "./library.ts";
import { Parameters } from "./parameters.ts";
import { occasionsOf } from "./triggers.ts";
import { type Project, readLeg, readWorkflow } from "./workflow.ts";

const SYSTEM = "circleci";

/** Without workflows, CircleCI runs the job named `build`. */
function workflowsOf(root: Data): [string, Data][] {
  const written =
    root
      .get("workflows")
      ?.entries()
      .filter(([name]) => name !== "version") ?? [];
  const build = root.get("jobs", "build");
  if (written.length > 0 || !build) return written;
  return [["build", withValue(build, new Map([["jobs", withValue(build, "build")]]))]];
}

function workflowPipelines(name: string, workflow: Data, project: Project, defaults: Data | undefined): Pipeline[] {
  if (!workflow.get("jobs")) throw malformed(workflow, `the workflow \`${name}\` has no \`jobs\``);
  const occasions = occasionsOf(workflow, defaults);
  const unfolded = variants(occasions, (lookUp) =>
    readWorkflow(workflow, project, lookUp, (trigger) => valuesOn(occasions, trigger)),
  );
  return unfolded.map(({ triggers, result }) => ({
    system: SYSTEM,
    path: workflow.at.path,
    name,
    triggers,
    jobs: result,
  }));
}

/** What is defined and never used, which holds steps all the same. */
function unusedPipelines(section: "jobs" | "commands", project: Project): Pipeline[] {
  const { library, expansion } = project;
  const parameters = new Parameters(expansion, () => undefined);
  return library.unused(section).flatMap((definition) => {
    const { name, data } = definition;
    const leg = expansion.attempt(() => readLeg(project, name, "", definition, undefined, parameters));
    const mistake = section === "jobs" ? `no workflow runs the job \`${name}\`` : `no job uses the command \`${name}\``;
    // A job that is left out of every workflow is one that changes were meant to meet; a spare command need not be.
    const triggers = [{ event: "push", gatesChanges: section === "jobs", at: data.at }];
    return leg
      ? { system: SYSTEM, path: data.at.path, name, triggers, jobs: [idleJob(name, data, { mistake }, [leg])] }
      : [];
  });
}

function readFile(repo: Repo, path: string): Reading {
  const expansion = new Expansion();
  const pipelines = expansion.attempt((): Pipeline[] => {
    const root = repo.data(path);
    if (!root) return [];
    if (!root.get("jobs")?.isMap && !root.get("workflows")?.isMap) {
      throw malformed(root, "not a CircleCI 2 configuration: it has no `jobs` or `workflows`");
    }
    const project = { repo, expansion, library: new Library(root) };
    const defaults = path === CIRCLECI_FILE ? root.get("parameters") : undefined;
    const workflows = workflowsOf(root).flatMap(
      ([name, workflow]) => expansion.attempt(() => workflowPipelines(name, workflow, project, defaults)) ?? [],
    );
    // A setup job may join this file with others, whose workflows use its jobs.
    const isWhole = path === CIRCLECI_FILE && !isOn(root.get("setup"));
    return isWhole
      ? [...workflows, ...unusedPipelines("jobs", project), ...unusedPipelines("commands", project)]
      : workflows;
  });
  return expansion.reading(pipelines ?? []);
}

/** The configurations with which a setup workflow may continue. */
function continuations(repo: Repo): string[] {
  const isConfiguration = (root: Data | undefined): boolean =>
    root?.get("version") !== undefined && root.get("workflows") !== undefined;
  if (!isOn(orUndefined(() => repo.data(CIRCLECI_FILE))?.get("setup"))) return [];
  return [...repo.files(CIRCLECI_FOLDER)].filter(
    (path) => path !== CIRCLECI_FILE && /\.ya?ml$/.test(path) && isConfiguration(orUndefined(() => repo.data(path))),
  );
}

export const readCircleCi: CiReader = (repo) =>
  joinReadings([CIRCLECI_FILE, ...continuations(repo)].map((path) => readFile(repo, path)));
