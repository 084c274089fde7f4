import ignore from "ignore";
import picomatch from "picomatch/posix";
import type { Inputs } from "../../catalog/entry.ts";
import { globMatcher } from "../../repo/glob.ts";
import type { Repo } from "../../repo/repo.ts";
import { childPath } from "../../repo/tree.ts";
import type { Call } from "../call.ts";
import { isKnown } from "../value.ts";
import { resolvePath } from "../workspace.ts";
import { anyTerm, valuesOf } from "./conditions.ts";
import type { ToolFacts } from "./tool-facts.ts";

/** Takes a path relative to the folder that is searched. */
type Wanted = (path: string) => boolean;

/** The folder in the repository, unless the job may have put files there that the tree does not show. */
function settledPath(call: Call, path: string): string | undefined {
  const inRepo = call.repoPath(path);
  if (inRepo === undefined || call.repo.isIgnored(inRepo) || call.workspace.written(call.resolve(path)))
    return undefined;
  return call.repo.kind(inRepo) === undefined && call.workspace.knows("built") ? undefined : inRepo;
}

function holdsAny(repo: Repo, folder: string, wanted: Wanted, depth?: number): boolean {
  for (const path of repo.files(folder, depth))
    if (wanted(folder === "" ? path : path.slice(folder.length + 1))) return true;
  return false;
}

function wantedBy(facts: ToolFacts, inputs: Inputs, globs: readonly string[], folder: string): Wanted {
  const { call, config } = facts;
  const matches = call.repo.remember(globMatcher, globs.join("\0"), () => globMatcher(globs, { dot: true }));
  const { folderMarker } = inputs;
  if (folderMarker !== undefined) {
    return (path) => {
      const parts = path.split("/");
      const name = parts.pop() ?? "";
      const isEntered = (_: string, index: number): boolean =>
        call.repo.kind(childPath(folder, [...parts.slice(0, index + 1), folderMarker].join("/"))) === "file";
      return matches(name) && parts.every(isEntered);
    };
  }
  // Exclusions are relative to the configuration, and do not apply to a folder that is named outright.
  const isHome = folder === call.repoPath(config ? resolvePath(config.path, "..") : ".");
  const excluded = isHome ? valuesOf(inputs.exclude, facts).flatMap((value) => value.split(/[,\s]+/)) : [];
  if (excluded.length === 0) return matches;
  const rules = ignore({ ignorecase: false }).add(excluded);
  return (path) => matches(path) && !rules.ignores(path);
}

/** Whether the tree proves that one operand yields no file, and that the tool passes over that. */
function isEmpty(facts: ToolFacts, inputs: Inputs, globs: readonly string[], operand: string): boolean {
  const { call } = facts;
  const { operands } = inputs;
  if (operands === "go-packages" && !operand.startsWith(".")) return false;
  const path = operands === "go-packages" ? operand.replace(/\/\.\.\.$/, "") : operand;
  const { base, glob, isGlob } = picomatch.scan(path);
  const folder = settledPath(call, isGlob ? base : path);
  if (folder === undefined) return false;
  if (isGlob) return operands !== "paths" && !holdsAny(call.repo, folder, globMatcher([glob], { dot: true }));
  const kind = call.repo.kind(folder);
  if (kind !== "folder") return kind === undefined && operands === "lenient-paths";
  const depth = operands === "go-packages" && path === operand ? 1 : undefined;
  return !holdsAny(call.repo, folder, wantedBy(facts, inputs, globs, folder), depth);
}

/** Whether the tree proves that the call has no file to check. */
export function findsNoFiles(facts: ToolFacts): boolean {
  const { inputs } = facts.entry;
  if (!inputs) return false;
  const { call, args } = facts;
  const operands = args.words.filter((word) => !/^[!#]/.test(word));
  if (inputs.operands === "none" && operands.length > 0) return false;
  if (anyTerm(inputs.unless ?? [], facts).holds !== false) return false;

  const included = valuesOf(inputs.include, facts).filter((glob) => !glob.startsWith("!"));
  if (!included.every(isKnown)) return false;
  const globs = included.length > 0 ? included.map((glob) => glob.replace(/^(<rootDir>|\.)\//, "")) : inputs.files;
  const home = inputs.operands === "none" && facts.config ? resolvePath(facts.config.path, "..") : ".";
  const starts = operands.length > 0 ? operands : [valuesOf(inputs.root, facts).at(-1) ?? home];
  const isFixed = (glob: string): boolean =>
    starts.every(
      (start) => settledPath(call, resolvePath(call.resolve(start), picomatch.scan(glob).base)) !== undefined,
    );
  return (
    starts.every((start) => isEmpty(facts, inputs, globs, start)) && (included.length === 0 || globs.every(isFixed))
  );
}

/** Whether the call runs in a package below the root that holds no file of the tool's kind, wherever it looks. */
export function isBarePackage({ call, entry, args }: ToolFacts): boolean {
  const folder = call.repoPath();
  if (!folder || !entry.inputs || (entry.inputs.operands === "lenient-paths" && args.words.length > 0)) return false;
  return !holdsAny(
    call.repo,
    folder,
    picomatch(
      entry.inputs.files.map((glob) => `**/${glob}`),
      { dot: true },
    ),
  );
}
