import { baseName } from "../../repo/tree.ts";
import type { Env } from "../../trace/call.ts";
import { readOptions } from "../../trace/shell/builtins/settings.ts";
import { bounded, derivedFrom, display, isKnown, Unknown } from "../../trace/value.ts";
import type { Interpreter } from "../pipeline.ts";

const DEFAULT_SHELL: Interpreter = { language: "shell", dialect: "bash", errexit: true, pipefail: true };

/** A `shell` setting replaces the default command line whole, flags included. */
export function interpreterFor(shell: string | undefined): Interpreter {
  const words = shell?.trim().split(/\s+/) ?? [];
  const [command = "", ...args] = baseName(words[0] ?? "") === "env" ? words.slice(1) : words;
  if (command === "" || !isKnown(command)) return DEFAULT_SHELL;
  const program = baseName(command.replaceAll("\\", "/"))
    .replace(/\.exe$/i, "")
    .toLowerCase();
  if (program === "pwsh" || program === "powershell") {
    return { language: "powershell", stopsOnCmdletError: false, exitsWithLastCode: true };
  }
  if (program === "cmd") return { language: "cmd" };
  if (!/^(ba|da|a|z)?sh$/.test(program)) return { language: "other", argv: [command, ...args, "-"] };
  const { errexit, pipefail } = readOptions(args).changes;
  const whyLenient = `\`shell: ${display(words.join(" "))}\` drops CircleCI's \`-eo pipefail\``;
  return { language: "shell", dialect: /^(ba|z)sh$/.test(program) ? "bash" : "sh", errexit, pipefail, whyLenient };
}

/** The environment after the shell has read `$BASH_ENV`, whose assignments are shell text. */
export function withBashEnv(env: Env, exported: Env): Env {
  if (exported.size === 0) return env;
  const result = new Map(env);
  for (const [name, written] of exported) {
    const [, single, double, bare] = /^(?:'([^']*)'|"([^"]*)"|([^\s"']*))\s*$/.exec(written) ?? [];
    const expanded = (double ?? bare)?.replace(
      /\$\{?(\w+)\}?/g,
      (_, other: string) => result.get(other) ?? Unknown.input,
    );
    const value = single ?? (expanded === undefined || /[$`]/.test(expanded) ? derivedFrom(written) : expanded);
    result.set(name, bounded(value));
  }
  return result;
}
