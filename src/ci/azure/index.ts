import type { Data } from "../../repo/data.ts";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import type { Pipeline, Reading } from "../pipeline.ts";
import { Expansion, joinReadings, malformed } from "../common/expansion.ts";
import { valuesOn, variants } from "../common/variants.ts";
import { JobReader } from "./jobs.ts";
import { isNamedAsPipeline } from "./locate.ts";
import { Templates } from "./templates.ts";
import { occasionsOf } from "./triggers.ts";

const BODY_KEYS = ["stages", "jobs", "steps", "extends"];
/** A template cannot have these at its top level. */
const PIPELINE_KEYS = ["trigger", "pr", "schedules", "pool", "name"];

const hasBody = (root: Data): boolean => root.keys().some((key) => BODY_KEYS.includes(key) || key.startsWith("${{"));

function readFile(repo: Repo, path: string, templateFiles: Set<string>): Reading {
  const expansion = new Expansion();
  const pipelines = expansion.attempt((): Pipeline[] => {
    const root = repo.data(path);
    if (!root) return [];
    if (!hasBody(root))
      throw malformed(root, "not an Azure pipeline: it has no `stages`, `jobs`, `steps` or `extends`");
    const occasions = occasionsOf(root);
    const unfolded = variants(occasions, (predefined) => {
      const templates = new Templates(repo, expansion, predefined);
      const jobs = new JobReader(repo, templates.pipeline(root), templates, expansion, (trigger) =>
        valuesOn(occasions, trigger),
      ).jobs();
      for (const file of templates.files) templateFiles.add(file);
      return jobs;
    });
    return unfolded.map(({ triggers, result }) => ({ system: "azure", path, name: path, triggers, jobs: result }));
  });
  return expansion.reading(pipelines ?? []);
}

type Likelihood = "pipeline" | "either" | "other";

function likelihood(repo: Repo, path: string): Likelihood {
  if (isNamedAsPipeline(path)) return "pipeline";
  const root = orUndefined(() => repo.data(path));
  // A file that does not parse is reported.
  if (!root) return "either";
  if (!hasBody(root)) return "other";
  if (PIPELINE_KEYS.some((key) => root.get(key))) return "pipeline";
  // With no trigger, a file that takes parameters or only lists steps is far more often a template.
  const isTemplate =
    root.get("parameters") ?? (path.includes("/") && (root.get("steps") ?? /templates?\b/i.test(path)));
  return isTemplate ? "other" : "either";
}

export function readAzure(repo: Repo, files: readonly string[]): Reading {
  const candidates = files.map((path) => ({ path, kind: likelihood(repo, path) }));
  const templateFiles = new Set<string>();
  const readings = ["pipeline", "either"]
    .flatMap((wanted) => candidates.filter(({ kind }) => kind === wanted))
    .flatMap(({ path, kind }) =>
      kind === "either" && templateFiles.has(path) ? [] : { path, kind, ...readFile(repo, path, templateFiles) },
    )
    .filter(({ path, kind }) => kind === "pipeline" || !templateFiles.has(path));
  return joinReadings(readings);
}
