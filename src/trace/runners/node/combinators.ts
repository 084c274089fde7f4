import { posix } from "node:path";
import { sourceAt } from "../../../repo/source.ts";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import { activity, allOf, doubting, ignoring, NOTHING, type Trace } from "../../trace.ts";
import { missingFile } from "../common/subcommands.ts";
import { fitsPattern, joinWords, splitWords } from "../common/words.ts";
import { lookedUp, toolChecks } from "../tasks/commands.ts";
import { nearestPackage, type Package, scriptNames, scriptOf } from "./packages.ts";
import { missingScript, runAsScript, runScript } from "./scripts.ts";

/** `{1}` and `{@}` stand for the arguments after `--`. */
const withPlaceholders = (text: string, args: readonly string[]): string =>
  text.replace(/\{([@*]|\d+)(?::[-=]([^}]*))?\}/g, (_, which: string, fallback = "") =>
    /\d/.test(which) ? (args[Number(which) - 1] ?? fallback) : joinWords(args),
  );

/** The first command to end decides. Beside a server or a watcher, which never ends, that is the one check. */
function firstToEnd(call: Call, traces: readonly Trace[], setting: string): Trace {
  const checking = traces.filter((trace) => toolChecks(trace).length > 0);
  if (checking.length === 1) return allOf(checking);
  const detail = `with \`${setting}\`, the order in which the commands end decides whose status counts`;
  return doubting(allOf(traces), { code: "depends-on-unknown", at: call.at, detail });
}

/** A `*` stays within one part of a name, between colons; `**` spans any number. */
const fitsScriptPattern = (name: string, pattern: string): boolean =>
  fitsPattern(name, pattern) && (pattern.includes("**") || name.split(":").length === pattern.split(":").length);

/** `npm-run-all`, `run-s` and `run-p`. With `--continue-on-error` they still fail at the end. */
export function traceRunAll(call: Call): Trace {
  const args = new Arguments(call.args, { valued: ["--max-parallel", "--npm-path"] });
  const owner = nearestPackage(call);
  if (!owner) return missingFile(call, "package.json");
  const traces = args.operands.flatMap((operand) => {
    const [pattern = "", ...rest] = splitWords(withPlaceholders(operand, args.rest));
    const scriptArgs = rest[0] === "--" ? rest.slice(1) : rest;
    const names = pattern.includes("*")
      ? scriptNames(owner).filter((name) => fitsScriptPattern(name, pattern))
      : [pattern];
    return names.map(
      (name) => runScript(call, owner, { name, args: scriptArgs, hooks: true }) ?? missingScript(call, name),
    );
  });
  return args.has("-r", "--race") ? firstToEnd(call, traces, "--race") : allOf(traces);
}

const CONCURRENTLY_VALUED = `-s --success -n --names --name-separator -m --max-processes -p --prefix --hide -c
  --prefix-colors -l --prefix-length -t --timestamp-format --restart-tries --restart-after
  --kill-signal --kill-timeout --default-input-target --teardown`.split(/\s+/);

/** `npm:lint:*(!fix)` stands for one command for each script that matches. */
function expandShorthand(call: Call, command: string): { name?: string; command: string }[] {
  const [, manager, pattern = "", rest = ""] = /^(npm|pnpm|yarn|bun|node)(?::| run )(\S+)(.*)$/s.exec(command) ?? [];
  if (manager === undefined) return [{ command }];
  const [, wanted = pattern, unwanted] = /^(.*)\(!(.*)\)$/.exec(pattern) ?? [];
  const owner = wanted.includes("*") ? nearestPackage(call) : undefined;
  const isWanted = (name: string): boolean =>
    fitsPattern(name, wanted) && !unwanted?.split("|").some((part) => name.includes(part));
  const names = owner ? scriptNames(owner).filter(isWanted) : [wanted];
  return names.map((name) => ({
    name,
    command: `${manager === "node" ? "node --run" : `${manager} run`} ${name}${rest}`,
  }));
}

export function traceConcurrently(call: Call): Trace {
  const args = new Arguments(call.args, { valued: CONCURRENTLY_VALUED });
  const written = args.has("-P", "--passthrough-arguments")
    ? args.operands.map((text) => withPlaceholders(text, args.rest))
    : args.words;
  const commands = written.flatMap((command) => expandShorthand(call, command));
  const whyLenient = "concurrently runs each command in a shell without `-e`";
  const traces = commands.map(({ command }) => call.shell(sourceAt(command, call.at), { dialect: "sh", whyLenient }));
  const success = args.value("-s", "--success") ?? "all";
  const setting = `--success ${success}`;
  if (success === "first" || success === "last") return firstToEnd(call, traces, setting);
  const [, negated, which] = /^(!?)command-(.*)$/.exec(success) ?? [];
  if (which === undefined) return allOf(traces);
  const names = args.value("-n", "--names")?.split(",") ?? [];
  const counts = (index: number): boolean =>
    (which === String(index) || which === (names[index] ?? commands[index]?.name)) !== Boolean(negated);
  const detail = `\`${setting}\` makes concurrently ignore this command's status`;
  return allOf(
    traces.map((trace, index) =>
      counts(index) ? trace : ignoring(lookedUp(trace), { cause: "ignored", at: call.at, detail }),
    ),
  );
}

/** Pairs of a server's command and its address, then the test's command. Only the test's status is passed on. */
export function traceServerAndTest(call: Call): Trace {
  const { operands } = new Arguments(call.args, { valued: ["--expect", "--proxy-host", "--proxy-port"] });
  const last = operands.at(-1) ?? "";
  const test = operands.length < 2 || /^(:?\d|https?(-get)?:|tcp:|localhost)/.test(last) ? "test" : last;
  call.workspace.learn("started", call.at);
  const owner = nearestPackage(call);
  const script = owner && runScript(call, owner, { name: test, args: [], hooks: true });
  return allOf([activity("provision", call.program), script ?? call.shell(sourceAt(test, call.at), { dialect: "sh" })]);
}

/** Runs what `package.json` declares under `wireit` for the script that started it. */
export function traceWireit(call: Call): Trace {
  const done = new Set<string>();
  const visit = (owner: Package | undefined, name: string, args: readonly string[]): Trace => {
    const config = owner?.manifest.get("wireit", name);
    const command = owner && (config ? config.get("command") : scriptOf(owner, name));
    if (!owner || (!config && !command)) return missingScript(call, name);
    if (done.has(`${owner.folder}:${name}`)) return NOTHING;
    done.add(`${owner.folder}:${name}`);
    const before = (config?.get("dependencies")?.items() ?? []).map((entry) => {
      const [, folder, script = ""] = /^(?:(\.[^:]*):)?(.*)$/s.exec((entry.get("script") ?? entry).text() ?? "") ?? [];
      return visit(
        folder === undefined ? owner : nearestPackage(call.with({ cwd: posix.join(owner.folder, folder) })),
        script,
        [],
      );
    });
    const isService = config?.get("service") !== undefined;
    return allOf([
      ...before,
      command && !isService ? runAsScript(call, owner, command, { name, args, hooks: false }) : NOTHING,
    ]);
  };
  return visit(nearestPackage(call), call.env.get("npm_lifecycle_event") ?? "", call.args);
}
