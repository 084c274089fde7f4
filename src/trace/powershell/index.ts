import { sourceAt } from "../../repo/source.ts";
import type { Reader } from "../call.ts";
import { activity } from "../trace.ts";
import { traceCommandText, traceScriptFile } from "./host.ts";

export { traceStepScript as tracePowerShell } from "./host.ts";

/** The options that take a value, as far as they may be cut short. */
const VALUED = /^(?:ex\w*|ep|in\w*format|inp\w*|if|o|of|out\w*|w|wi\w*|wd|wo\w*|settings\w*|config\w*|custom\w*)$/;

/** `pwsh` takes its first operand for a file, and Windows PowerShell for a command. */
const launcher =
  (operand: "file" | "command"): Reader =>
  (outer) => {
    const words = [...outer.args];
    let call = outer;
    let mode = operand;
    while (/^(?:--?|\/(?=\w+$))\w/.test(words[0] ?? "")) {
      const option = (words.shift() ?? "").replace(/^[-/]+/, "").toLowerCase();
      const chosen = (["command", "file"] as const).find((name) => name.startsWith(option));
      mode = chosen ?? mode;
      if (chosen) break;
      if (/^(?:v|version|h|help)$/.test(option) && words.length === 0) return activity("bookkeeping", call.program);
      if (/^(?:e|ec|enc\w*|cwa|commandwithargs)$/.test(option)) {
        return call.unknown("unsupported-syntax", `\`${call.program} -${option}\` is not read`);
      }
      const value = VALUED.test(option) ? words.shift() : undefined;
      if (/^w[do]/.test(option)) call = call.with({ cwd: value });
    }
    const [first = "-", ...rest] = words;
    if (first === "-") {
      return call.stdin
        ? traceCommandText(call, call.stdin)
        : call.unknown("dynamic-command", "its commands come from standard input");
    }
    return mode === "file"
      ? traceScriptFile(call, first, rest)
      : traceCommandText(call, sourceAt(words.join(" "), call.at));
  };

export const readPwsh = launcher("file");

export const readWindowsPowerShell = launcher("command");
