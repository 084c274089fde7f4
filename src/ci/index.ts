import { orUndefined, type Repo } from "../repo/repo.ts";
import defer * as azure from "./azure/index.ts";
import { candidateFiles } from "./azure/locate.ts";
import defer * as circleCi from "./circleci/index.ts";
import { CIRCLECI_FILE, GITLAB_FILE } from "./files.ts";
import { readGitHub } from "./github/index.ts";
import defer * as gitLab from "./gitlab/index.ts";
import type { Reading } from "./pipeline.ts";

export interface Unsupported {
  readonly path: string;
  readonly system: string;
}

/** The file or folder by which each CI system that is not read shows itself. */
const OTHER_SYSTEMS = new Map(
  Object.entries({
    ".appveyor.yml": "appveyor",
    "appveyor.yml": "appveyor",
    ".build.yml": "sourcehut",
    ".builds": "sourcehut",
    ".buildkite": "buildkite",
    ".cirrus.yml": "cirrus",
    ".drone.yml": "drone",
    ".drone.star": "drone",
    ".drone.jsonnet": "drone",
    ".evergreen": "evergreen",
    ".forgejo": "forgejo",
    ".gitea": "gitea",
    ".kokoro": "kokoro",
    ".semaphore": "semaphore",
    ".taskcluster.yml": "taskcluster",
    ".teamcity": "teamcity",
    ".tekton": "tekton",
    ".travis.yml": "travis",
    ".woodpecker": "woodpecker",
    ".woodpecker.yml": "woodpecker",
    ".woodpecker.yaml": "woodpecker",
    ".zuul.yaml": "zuul",
    "zuul.d": "zuul",
    "bitbucket-pipelines.yml": "bitbucket",
    "bitrise.yml": "bitrise",
    "buildspec.yml": "codebuild",
    "cloudbuild.yaml": "cloudbuild",
    "codemagic.yaml": "codemagic",
    Jenkinsfile: "jenkins",
  }),
);

export function readCi(repo: Repo): Required<Reading> & { unsupported: Unsupported[] } {
  const readings = [readGitHub(repo)];
  if (repo.kind(GITLAB_FILE) === "file") readings.push(gitLab.readGitLab(repo));
  if (repo.kind(CIRCLECI_FILE) === "file") readings.push(circleCi.readCircleCi(repo));
  const azureFiles = candidateFiles(repo);
  if (azureFiles.length > 0) readings.push(azure.readAzure(repo, azureFiles));
  const names = orUndefined(() => repo.tree.list("")) ?? [];
  return {
    pipelines: readings.flatMap((reading) => reading.pipelines),
    unread: readings.flatMap((reading) => reading.unread),
    outside: readings.flatMap((reading) => reading.outside ?? []),
    unsupported: names.flatMap((path) => {
      const system = OTHER_SYSTEMS.get(path);
      return system === undefined ? [] : { path, system };
    }),
  };
}
