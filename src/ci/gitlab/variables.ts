import type { Data } from "../../repo/data.ts";
import { MAX_CALL_DEPTH } from "../../repo/limits.ts";
import type { Env } from "../../trace/call.ts";
import { bounded, Unknown } from "../../trace/value.ts";
import { WORKSPACE_ROOT } from "../../trace/workspace.ts";
import { isOff, nameOf } from "../common/data.ts";

/** Variables as they are written, in which `$NAME` is still to be expanded and `$$` is a dollar sign. */
export type Variables = ReadonlyMap<string, string>;

export const RUNNER_VARIABLES: Variables = new Map([
  ["CI", "true"],
  ["GITLAB_CI", "true"],
  ["CI_SERVER", "yes"],
  ["CI_PROJECT_DIR", WORKSPACE_ROOT],
]);

export function declaredVariables(block: Data | undefined): [string, string][] {
  return (block?.entries() ?? []).map(([name, declaration]) => {
    const value = declaration.isList ? Unknown.input : (nameOf(declaration, "value") ?? "");
    return [name, isOff(declaration.get("expand")) ? value.replaceAll("$", () => "$$") : value];
  });
}

/** The pipeline's variables that a job takes, given its `inherit:variables`. */
export function inheritedVariables(globals: Variables, job: Data): [string, string][] {
  const inherits = job.get("inherit", "variables");
  if (isOff(inherits)) return [];
  return [...globals].filter(([name]) => !inherits?.isList || inherits.texts().includes(name));
}

export const expandText = (text: string, lookUp: (name: string) => string | undefined): string =>
  bounded(
    text.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
      const name = bare ?? braced;
      return name === undefined ? "$" : (lookUp(name) ?? Unknown.input);
    }),
  );

/** The environment that a job's scripts start with. */
export function expandVariables(variables: Variables): Env {
  const env = new Map<string, string>();
  const resolve = (name: string, depth: number): string | undefined => {
    const written = variables.get(name);
    if (written !== undefined && !env.has(name) && depth < MAX_CALL_DEPTH) {
      // A variable that refers to itself takes the machine's value.
      env.set(name, Unknown.input);
      env.set(
        name,
        expandText(written, (inner) => resolve(inner, depth + 1)),
      );
    }
    return env.get(name);
  };
  for (const name of variables.keys()) resolve(name, 0);
  return env;
}
