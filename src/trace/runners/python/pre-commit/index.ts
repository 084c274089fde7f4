import type { Data } from "../../../../repo/data.ts";
import { Arguments } from "../../../arguments.ts";
import type { Call, Reader } from "../../../call.ts";
import type { Loss } from "../../../fate.ts";
import { activity, allOf, doubting, skipping, type Trace } from "../../../trace.ts";
import { isKnown } from "../../../value.ts";
import { checking, findSubcommand, missingFile, unknownTask } from "../../common/subcommands.ts";
import { findProject } from "../project.ts";
import { whyNoFiles } from "./files.ts";
import { idOf, traceHook } from "./hook.ts";
import { judgesNoFile, knownHook, PYTHON_FILES } from "./known-hooks.ts";

const CONFIG_NAMES = [".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml"];
const REVISION_FLAGS = ["--from-ref", "--to-ref", "--source", "-s", "--origin", "-o"];
const FILE_FLAGS = ["--all-files", "-a", "--files", "--last-commit", "--directory", "-d", ...REVISION_FLAGS];
const VALUED = `-c --config --hook-stage --stage --color --commit-msg-filename --skip -C --cd --directory -d`.split(
  " ",
);

/** `commit` and `push` are the old names of `pre-commit` and `pre-push`. */
const stageName = (stage: string): string => stage.replace(/^pre-/, "");

const namesOf = (hook: Data): string[] => [idOf(hook), ...(hook.get("alias")?.texts() ?? [])];

/** One `pre-commit run`. https://pre-commit.com/#pre-commit-run */
class HookRun {
  private readonly skipped: string[];

  constructor(
    private readonly call: Call,
    private readonly args: Arguments,
    private readonly config: Data,
  ) {
    const lists = [call.env.get("SKIP") ?? "", call.env.get("PREK_SKIP") ?? "", ...args.values("--skip")];
    this.skipped = lists.flatMap((list) => list.split(",")).map((name) => name.trim());
  }

  trace(asked: readonly string[]): Trace {
    const hooks = (this.config.get("repos")?.items() ?? []).flatMap((repo) =>
      (repo.get("hooks")?.items() ?? []).map((hook) => ({ hook, isLocal: repo.get("repo")?.text() === "local" })),
    );
    const chosen = hooks.filter(
      ({ hook }) => this.isInStage(hook) && (asked.length === 0 || namesOf(hook).some((name) => asked.includes(name))),
    );
    if (asked.length > 0 && chosen.length === 0) return unknownTask(this.call, "hook", asked.join(" "));
    const judging = chosen.filter(({ hook }) => !judgesNoFile(idOf(hook)));
    const traces = judging.map(({ hook, isLocal }) => {
      const trace = traceHook(this.call, hook, isLocal);
      const loss = this.whyNotRun(hook);
      return loss ? skipping(trace, loss) : trace;
    });
    const trace = allOf([activity("bookkeeping", this.call.program), ...traces]);
    if (this.skipped.every(isKnown)) return trace;
    const detail = "which hooks `SKIP` names is only known at run time";
    return doubting(trace, { code: "depends-on-unknown", at: this.call.at, detail });
  }

  private isInStage(hook: Data): boolean {
    const stages = (hook.get("stages") ?? this.config.get("default_stages"))?.texts() ?? [];
    const stage = stageName(this.args.value("--hook-stage", "--stage") ?? "commit");
    return stages.length === 0 || stages.some((each) => stageName(each) === stage);
  }

  private whyNotRun(hook: Data): Loss | undefined {
    const { call, args } = this;
    const skip = namesOf(hook).find((name) => this.skipped.includes(name));
    if (skip !== undefined) return { cause: "skipped", at: call.at, detail: `\`SKIP\` names the hook \`${skip}\`` };
    // A `fail` hook is there to match no file.
    if (hook.get("always_run")?.value === true || hook.get("language")?.text() === "fail") return undefined;
    if (!args.has(...FILE_FLAGS) && !call.workspace.knows("staged")) {
      const detail = `without \`--all-files\`, ${call.program} checks the staged files, and a fresh checkout has none`;
      return { cause: "no-input", at: call.at, detail, remedy: "Add `--all-files`, or `--from-ref` and `--to-ref`." };
    }
    const types = (hook.get("types") ?? hook.get("types_or"))?.texts();
    const takes = types ? (types.join() === "python" ? PYTHON_FILES : undefined) : knownHook(idOf(hook))?.takes;
    return whyNoFiles(call, this.config, hook, takes);
  }
}

/** `--files` takes every word up to the next option, and none of them names a hook. */
function withoutFileNames(args: readonly string[]): string[] {
  let inList = false;
  return args.filter((arg) => {
    if (arg.startsWith("-")) inList = arg === "--files";
    return arg.startsWith("-") || !inList;
  });
}

export const tracePreCommit: Reader = (outer) => {
  const args = new Arguments(withoutFileNames(outer.args), { valued: [...VALUED, ...REVISION_FLAGS] });
  if (args.has("--help", "-h", "--version", "-V", "--dry-run")) return activity("bookkeeping", outer.program);
  const call = outer.with({ cwd: args.value("-C", "--cd") });
  const run = (asked: readonly string[]): Trace => {
    const given = args.value("-c", "--config");
    const project = given === undefined ? findProject(call, ...CONFIG_NAMES) : undefined;
    const config = given === undefined ? project?.data : call.data(given);
    if (!config) return missingFile(call, given ?? ".pre-commit-config.yaml");
    return new HookRun(call.with({ cwd: project?.root }), args, config).trace(asked);
  };
  const { words } = args;
  const command = findSubcommand(call, words.length > 0 ? words : ["run"], {
    run: (_, asked) => run(asked),
    "validate-config validate-manifest": checking(call.program, "lint"),
    "try-repo": checking(call.program, "smoke"),
    "install install-hooks prepare-hooks uninstall init-templatedir self": "provision",
    "autoupdate auto-update update migrate-config sample-config clean gc cache list": "bookkeeping",
  });
  // prek runs the hooks that are named without `run`.
  return command ?? run(words);
};
