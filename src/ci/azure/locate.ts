import { posix } from "node:path";
import type { Data } from "../../repo/data.ts";
import type { Repo } from "../../repo/repo.ts";
import { baseName, childPath, parentPath } from "../../repo/tree.ts";
import { isKnown } from "../../trace/value.ts";
import { malformed } from "../common/expansion.ts";

/** Azure Pipelines has no fixed place for its files. These are the names that projects give them and their folders. */
const PIPELINE_NAME = /^\.?(azure[-_.]?(pipelines?|devops)|vsts[-_.]?(ci|pr))\b|[-.]azure-pipelines?\.ya?ml$/i;
const PIPELINE_FOLDER = /^\.(azure|pipelines|ado|azdo|devops|vsts)$/i;
const PARENT_FOLDERS = new Set(["build", "ci", ".ci", "eng", "tools", "scripts"]);
const FOLDER_DEPTH = 3;

const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);

/** The files that may be pipelines. Templates are among them. */
export function candidateFiles(repo: Repo, folder = ""): string[] {
  return repo.tree.list(folder).flatMap((name) => {
    const path = childPath(folder, name);
    if (folder === "" && PARENT_FOLDERS.has(name)) return candidateFiles(repo, path);
    if (!PIPELINE_NAME.test(name) && !PIPELINE_FOLDER.test(name) && path !== "eng/pipelines") return [];
    return (repo.kind(path) === "folder" ? [...repo.files(path, FOLDER_DEPTH)] : [path]).filter(isYaml);
  });
}

/** Whether its name alone says that a file is a pipeline. */
export const isNamedAsPipeline = (path: string): boolean => /^\.?azure-pipelines\.ya?ml$/.test(baseName(path));

/** The file that a `template` key names; undefined if it lies in another repository or is chosen at run time. */
export function templatePath(repo: Repo, mention: Data): string | undefined {
  const [written = "", repository = "self"] = mention.text()?.replaceAll("\\", "/").split("@") ?? [];
  if (!isKnown(written) || repository.toLowerCase() !== "self") return undefined;
  const fromRoot = posix.normalize(written).replace(/^\/+/, "");
  const paths = written.startsWith("/") ? [fromRoot] : [posix.join(parentPath(mention.at.path), written), fromRoot];
  const path = paths.find((candidate) => !candidate.startsWith("../") && repo.kind(candidate) === "file");
  if (path === undefined) throw malformed(mention, `the template \`${written}\` is not in the repository`);
  return path;
}
