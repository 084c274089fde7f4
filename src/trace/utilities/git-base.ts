import type { Arguments } from "../arguments.ts";
import type { Call } from "../call.ts";
import { isKnown } from "../value.ts";

const BASE_BRANCH =
  /^((refs\/)?(remotes\/)?(origin|upstream)\/|refs\/heads\/)?(main|master|develop|trunk)$|^origin\/HEAD$/;
/** How each CI system names the branch or commit that a change is to be merged into. */
const NAMES_BASE = /\bbase_ref\b|_BASE_(REF|SHA)\b|\.base\.(ref|sha)\b|TARGET_?BRANCH|_DEFAULT_BRANCH\b/i;
const BRINGS_CHANGES = new Set(["merge", "pull", "rebase", "cherry-pick", "apply", "am", "stash", "read-tree"]);

function isBase({ repo, at }: Call, revision: string): boolean {
  if (isKnown(revision)) return BASE_BRANCH.test(revision);
  const line = repo.source(at.path)?.text.split("\n", at.line)[at.line - 1] ?? "";
  return NAMES_BASE.test(/\bgit\b.*\b(checkout|switch|reset|restore)\b[^;&|]*/.exec(line)?.[0] ?? "");
}

/** The revision that all of the files are replaced with. */
function replacement(call: Call, subcommand: string, args: Arguments): string | undefined {
  const isWhole = (paths: readonly string[]): boolean =>
    paths.some((path) => path === ":/" || call.repoPath(path) === "");
  const [revision, ...paths] = args.words;
  if (subcommand === "restore") return isWhole(args.words) ? args.value("--source", "-s") : undefined;
  if (subcommand === "reset") return args.has("--hard") ? revision : undefined;
  if (args.has("-B", "-c", "-C", "--orphan")) return paths[0];
  return paths.length === 0 || isWhole(paths) ? revision : undefined;
}

/** Notes whether a git command leaves the checkout on the base branch, or may bring the change back. */
export function noteRevision(call: Call, subcommand: string, args: Arguments): void {
  const { workspace } = call;
  const fact = `on-base ${workspace.checkoutOf(call.cwd)}` as const;
  if (BRINGS_CHANGES.has(subcommand)) return workspace.forget(fact);
  if (!["checkout", "switch", "reset", "restore"].includes(subcommand) || call.repoPath() === undefined) return;
  const revision = replacement(call, subcommand, args);
  if (revision !== undefined && isBase(call, revision)) workspace.learn(fact, call.at);
  else if (args.has("--source", "-s") || args.words.some((word) => word !== "HEAD" && !call.kind(word)))
    workspace.forget(fact);
}
