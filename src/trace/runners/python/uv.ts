import { Arguments } from "../../arguments.ts";
import type { Call, Reader } from "../../call.ts";
import { activity, type Trace } from "../../trace.ts";
import { checking, type Subcommands, traceSubcommand } from "../common/subcommands.ts";
import { runIsolatedTool } from "./isolated-tool.ts";
import { runProgram } from "./project.ts";

/** https://docs.astral.sh/uv/reference/cli/ */
const VALUED = `--directory --project --config-file --cache-dir --color --allow-insecure-host --python-preference
  --preview-features --extra --no-extra --group --no-group --only-group --env-file --with -w --with-editable
  --with-requirements --package --python -p --python-platform --from --index --default-index --index-url -i
  --extra-index-url --find-links -f --index-strategy --keyring-provider --upgrade-package -P --upgrade-group
  --resolution --prerelease --prerelease-package --tls-ca-store --fork-strategy --exclude-newer --exclude-newer-package --reinstall-package --link-mode
  --config-setting --config-settings -C --config-settings-package --no-build-isolation-package --no-build-package
  --no-binary-package --no-sources-package --no-editable-package --refresh-package --constraints --constraint -c
  --build-constraints -b --overrides --override --torch-backend --max-recursion-depth`.split(/\s+/);

/** Reads the options before the next operand. `--directory` is allowed among those of any subcommand. */
function readOptions(call: Call, args: readonly string[]): { here: Call; options: Arguments } {
  const options = new Arguments(args, { valued: VALUED, stopAtOperand: true });
  return { here: call.with({ cwd: options.value("--directory") }), options };
}

function run(call: Call, args: readonly string[]): Trace {
  const { here, options } = readOptions(call, args);
  const { words } = options;
  if (options.has("-m", "--module")) return here.run(["python", "-m", ...words]);
  const isScript = options.has("-s", "--script", "--gui-script") || /^-$|\.pyw?$/.test(words[0] ?? "");
  return runProgram(here, isScript ? ["python", ...words] : words);
}

function runTool(call: Call, args: readonly string[]): Trace {
  const { here, options } = readOptions(call, args);
  return runIsolatedTool(here, options.words);
}

const isSet = (call: Call, args: readonly string[], name: "locked" | "frozen"): boolean =>
  args.includes(`--${name}`) || /^(?!0$|false$)./.test(call.env.get(`UV_${name.toUpperCase()}`) ?? "");

/** Unless told otherwise, uv brings the lock file up to date first. https://docs.astral.sh/uv/concepts/projects/sync/ */
function sync(call: Call, args: readonly string[]): Trace {
  const keepsLock = isSet(call, args, "locked") || isSet(call, args, "frozen");
  const isElsewhere = args.some((arg) => /^--(dry-run|check|script|project|directory)/.test(arg));
  if (!keepsLock && !isElsewhere) call.workspace.learn(`rerecorded uv ${call.cwd}`, call.at);
  return activity("provision", "uv");
}

function lock(call: Call, args: readonly string[]): Trace {
  if (!args.includes("--check") && !isSet(call, args, "locked")) return sync(call, args);
  const at = call.workspace.since(`rerecorded uv ${call.cwd}`);
  if (!at) return call.check({ tool: "uv", kind: "drift" });
  const because = { at, detail: "this brings `uv.lock` up to date before it is checked" };
  return call.check({ tool: "uv", kind: "drift", basis: "rerecorded", because });
}

const TOOL_COMMANDS: Subcommands = {
  "run uvx": runTool,
  "install upgrade uninstall update-shell": "provision",
  "list dir": "bookkeeping",
};

const COMMANDS: Subcommands = {
  run,
  tool: (call, args) => traceSubcommand(call, readOptions(call, args).options.words, TOOL_COMMANDS),
  build: checking("uv", "package"),
  audit: checking("uv", "security"),
  lock,
  sync,
  format(call, args) {
    const { here, options } = readOptions(call, args);
    return here.run(["ruff", "format", ...["--check", "--diff"].filter((flag) => options.has(flag)), ...options.words]);
  },
  check: (call, args) => readOptions(call, args).here.run(["ty", "check"]),
  pip: (call, [command]) => (command === "check" ? call.run(["pip", "check"]) : activity("provision", "uv")),
  publish: "publish",
  "add remove venv python init export self auth": "provision",
  "version tree cache clean workspace generate-shell-completion": "bookkeeping",
};

export const traceUv: Reader = (call) => {
  const { here, options } = readOptions(call, call.args);
  return traceSubcommand(here, options.words, COMMANDS);
};

export const traceUvx: Reader = (call) => runTool(call, call.args);
