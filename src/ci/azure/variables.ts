import type { Data } from "../../repo/data.ts";
import { MAX_CALL_DEPTH } from "../../repo/limits.ts";
import { replaceInSource, type Source } from "../../repo/source.ts";
import type { Env, Os } from "../../trace/call.ts";
import { bounded, Unknown } from "../../trace/value.ts";
import { WORKSPACE_ROOT } from "../../trace/workspace.ts";
import { textEntries } from "../common/data.ts";
import { evaluate } from "./evaluate.ts";
import { toText, type Value } from "./values.ts";

const MACRO = /\$\(([\w.-]+)\)/g;
const AGENT_OS: Record<Os, string> = { linux: "Linux", macos: "Darwin", windows: "Windows_NT" };
const CHECKOUT_FOLDERS = ["build.sourcesdirectory", "system.defaultworkingdirectory", "build.repository.localpath"];

/** By lower-case name, from a map of variables or a list of maps, of `name` and `value` pairs and of groups. */
export function declaredVariables(block: Data | undefined): [string, string][] {
  return (block?.items() ?? []).flatMap((item): [string, string][] => {
    const name = item.get("value") && item.get("name")?.text();
    if (name) return [[name.toLowerCase(), item.get("value")?.text() ?? ""]];
    if (item.get("group") ?? item.get("template")) return [];
    return textEntries(item).map(([key, value]) => [key.toLowerCase(), value]);
  });
}

export function agentVariables(os: Os | undefined): [string, string][] {
  const folders = CHECKOUT_FOLDERS.map((name): [string, string] => [name, WORKSPACE_ROOT]);
  return [...folders, ["tf_build", "True"], ["agent.os", os ? AGENT_OS[os] : Unknown.input]];
}

/** The expression in a value of the form `$[ … ]`. */
export const runtimeExpression = (text: string): string | undefined => /^\s*\$\[(.*)\]\s*$/s.exec(text)?.[1];

/** The variables of a running job, by lower-case name. */
export class Variables {
  private readonly resolved = new Map<string, string>();
  private depth = 0;

  constructor(
    private readonly written: ReadonlyMap<string, string>,
    private readonly predefined: (name: string) => string | undefined = () => undefined,
  ) {}

  /** Undefined for one that the pipeline's text does not define; its settings or a variable group still may. */
  get(name: string): string | undefined {
    const written = this.written.get(name);
    if (written === undefined) return this.predefined(name);
    if (!this.resolved.has(name) && this.depth < MAX_CALL_DEPTH) {
      this.resolved.set(name, Unknown.input);
      this.depth++;
      this.resolved.set(name, this.resolve(written));
      this.depth--;
    }
    return this.resolved.get(name) ?? Unknown.input;
  }

  /** The `variables` context of an expression. */
  readonly context = (name: string): Value => this.get(name) ?? Unknown.input;

  /** A setting's value, which may be a runtime expression or hold macros. */
  resolve(text: string): string {
    const expression = runtimeExpression(text);
    if (expression === undefined)
      return bounded(text.replace(MACRO, (macro, name: string) => this.macro(macro, name, text)));
    return toText(evaluate(expression, { value: (name) => (name === "variables" ? this.context : undefined) }));
  }

  fill(source: Source): Source {
    return replaceInSource(source, MACRO, ([macro, name = ""]) => this.macro(macro, name, source.text));
  }

  /** Each variable is in a step's environment too, in upper case and with `_` for `.`. */
  environment(): Env {
    return new Map(
      [...this.written.keys()].map((name) => [name.toUpperCase().replaceAll(".", "_"), this.get(name) ?? ""]),
    );
  }

  /** A macro that names no variable is left for the shell, where `$(pwd)` is a command and `$(build_id)` may be one. */
  private macro(macro: string, name: string, script: string): string {
    const isCommand = (): boolean =>
      /^[a-z][a-z\d]*$/.test(name) || script.includes(`${name}()`) || script.includes(`function ${name}`);
    return this.get(name.toLowerCase()) ?? (isCommand() ? macro : Unknown.input);
  }
}
