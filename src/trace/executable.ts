import { orUndefined, type Repo } from "../repo/repo.ts";
import type { Source } from "../repo/source.ts";
import { baseName } from "../repo/tree.ts";
import type { Call } from "./call.ts";
import { activity, type Trace } from "./trace.ts";
import { isKnown, Unknown } from "./value.ts";

const INTERPRETERS_BY_ENDING: readonly [RegExp, readonly string[]][] = [
  [/\.ps1$/i, ["pwsh", "-File"]],
  [/\.(bat|cmd)$/i, ["cmd", "/c"]],
];

function interpreterOf(path: string, script: Source): readonly string[] {
  const byEnding = INTERPRETERS_BY_ENDING.find(([ending]) => ending.test(path));
  if (byEnding) return byEnding[1];
  const shebang = /^#!(.*)/.exec(script.text)?.[1]?.trim();
  // The kernel refuses a file without one, and the calling shell then runs it itself.
  if (!shebang) return path.endsWith(".py") ? ["python"] : ["bash"];
  const [program = "", ...flags] = shebang.split(/\s+/);
  return [baseName(program), ...flags];
}

/** A file of the repository, started by its path. */
export function traceExecutable(call: Call): Trace | undefined {
  const [path = ""] = call.argv;
  if (/(^|\/)(node_modules|\.?venv|vendor\/bin)\//.test(path)) return undefined;
  const script = call.source(path);
  if (!script) {
    const isDownloaded = call.workspace.written(call.resolve(path)) === Unknown.fetched;
    return isDownloaded && /install|setup/.test(call.program) ? activity("provision", "installer") : undefined;
  }
  if (script.text.includes("\0")) {
    const byName = call.run([call.program, ...call.args]);
    const isUnknown = byName.checks.some(({ basis }) => basis === "opaque");
    return isUnknown ? call.unknown("unsupported-syntax", `\`${path}\` is a committed binary`) : byName;
  }
  return call.run([...interpreterOf(path, script), ...call.argv]);
}

/** The commands that installing or building this repository provides. */
function ownCommands(repo: Repo): Set<string> {
  const data = (path: string) => orUndefined(() => repo.data(path));
  const [pyproject, manifest, cargo] = [data("pyproject.toml"), data("package.json"), data("Cargo.toml")];
  const bin = manifest?.get("bin");
  const entryPoints = data("setup.cfg")?.get("options.entry_points", "console_scripts")?.text() ?? "";
  const goModule = /^module\s+(\S+?)(\/v\d+)?$/m.exec(orUndefined(() => repo.source("go.mod"))?.text ?? "")?.[1];
  return new Set([
    ...(pyproject?.get("project", "scripts")?.keys() ?? []),
    ...(pyproject?.get("tool", "poetry", "scripts")?.keys() ?? []),
    ...(entryPoints.match(/^[\w.-]+(?=\s*=)/gm) ?? []),
    ...(bin?.isMap ? bin.keys() : bin ? (manifest?.get("name")?.texts().map(baseName) ?? []) : []),
    ...[cargo?.get("package"), ...(cargo?.get("bin")?.items() ?? [])].flatMap(
      (table) => table?.get("name")?.texts() ?? [],
    ),
    ...(goModule ? [baseName(goModule), ...repo.tree.list("cmd")] : []),
    ...repo.tree.list("exe"),
  ]);
}

const BUILD_OUTPUT = /(^|\/)(target\/([\w.-]+\/)?(debug|release)|build|_build|bld|out|dist)\//;

/** The repository's own product, which the job has built or installed: running it is a smoke test. */
export function traceOwnProgram(call: Call): Trace | undefined {
  const { program, repo, workspace } = call;
  const [path = ""] = call.argv;
  if (!isKnown(program)) return undefined;
  const isPath = /[/\\]/.test(path);
  const isScript = /\.(sh|bash|py|rb|pl|[cm]?js|ps1)$/.test(program);
  const origin = isPath && !isScript ? workspace.originOf(call.resolve(path)) : undefined;
  const isBuilt = origin === Unknown.product || (origin === Unknown.input && BUILD_OUTPUT.test(path));
  const isOwn = isBuilt || repo.remember(ownCommands, "", () => ownCommands(repo)).has(program);
  return isOwn ? call.check({ tool: program, kind: "smoke", basis: "run" }) : undefined;
}
