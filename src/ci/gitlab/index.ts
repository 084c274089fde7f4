import type { CiReader } from "../pipeline.ts";
import { Expansion } from "../common/expansion.ts";
import { GITLAB_FILE } from "../files.ts";
import { Config } from "./config.ts";
import { Includes } from "./includes.ts";
import { PipelineReader } from "./pipeline.ts";
import { possibleTriggers } from "./triggers.ts";

export const readGitLab: CiReader = (repo) => {
  const expansion = new Expansion();
  const includes = new Includes(repo, expansion);
  expansion.attempt(() => includes.addFile(GITLAB_FILE));
  const reader = new PipelineReader(repo, new Config(includes, expansion), undefined);
  const jobs = [...reader.jobs, ...reader.disabledJobs()];
  const possible = possibleTriggers(
    reader.workflow?.at ?? { path: GITLAB_FILE, line: 1 },
    new Set(reader.conditionWords()),
  );
  const effective = possible.filter((trigger) => reader.createsJobs(trigger));
  const triggers = effective.length > 0 ? effective : possible;
  return expansion.reading(
    jobs.length > 0 ? [{ system: "gitlab", path: GITLAB_FILE, name: GITLAB_FILE, triggers, jobs }] : [],
  );
};
