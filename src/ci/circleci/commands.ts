import type { Data } from "../../repo/data.ts";
import type { Decision } from "../pipeline.ts";
import { type Expansion, malformed, STEP_COST } from "../common/expansion.ts";
import { allHold } from "../common/logic.ts";
import { decide } from "./conditions.ts";
import { invocationOf, type Library } from "./library.ts";
import type { Parameters } from "./parameters.ts";

/** Where a list of steps is written. */
export interface Scope {
  /** The job or command. */
  readonly owner: string;
  readonly library: Library;
  readonly parameters: Parameters;
  /** The `when` and `unless` steps around it. */
  readonly guard: Decision;
}

/** A step that does something itself: `run`, a built-in or a command of a published orb. */
export interface BasicStep {
  readonly item: Data;
  readonly name: string;
  readonly given: Data | undefined;
  readonly scope: Scope;
}

/** The lists of steps among the arguments of a published orb's job or command. */
export function stepArguments(given: Data | undefined): Data[] {
  const holdsSteps = ([name, value]: [string, Data]): boolean =>
    value.isList &&
    !/^(pre|post)-steps$/.test(name) &&
    (name.endsWith("steps") || value.items().some((item) => item.get("run")));
  return (given?.entries() ?? []).filter(holdsSteps).map(([, value]) => value);
}

/** Unfolds commands and conditional blocks, in a list whose parameters are filled in. */
export function unfoldSteps(list: Data | undefined, scope: Scope, expansion: Expansion): BasicStep[] {
  return (list?.items() ?? []).flatMap((item) => expansion.attempt(() => unfoldStep(item, scope, expansion)) ?? []);
}

function unfoldStep(item: Data, scope: Scope, expansion: Expansion): BasicStep[] {
  expansion.spend(item, STEP_COST);
  if (item.isList) return unfoldSteps(item, scope, expansion);
  const [name, given] = invocationOf(item);
  if (name === "") throw malformed(item, `a step of \`${scope.owner}\` is empty`);
  if (name === "steps") return unfoldSteps(given, scope, expansion);
  if (name === "when" || name === "unless") {
    const guard = allHold(
      scope.guard,
      decide(name, given?.get("condition"), scope.parameters.lookUp, scope.library.executors),
    );
    return unfoldSteps(given?.get("steps"), { ...scope, guard }, expansion);
  }
  const command = name === "run" ? undefined : scope.library.find("commands", name);
  // A command may wrap the built-in step whose name it takes.
  if (!command || (expansion.isInside(command.name) && BUILT_IN.has(name))) {
    const handed = stepArguments(given).flatMap((steps) => unfoldSteps(steps, scope, expansion));
    return [{ item, name, given, scope }, ...handed];
  }
  return expansion.enter(command.name, item, () => {
    const parameters = scope.parameters.bind(command.data, given);
    const steps = command.data.get("steps");
    if (!steps) throw malformed(command.data, `the command \`${command.name}\` has no \`steps\``);
    return unfoldSteps(
      parameters.fill(steps),
      { ...scope, owner: command.name, library: command.library, parameters },
      expansion,
    );
  });
}

export const BUILT_IN = new Set([
  "checkout",
  "setup_remote_docker",
  "save_cache",
  "restore_cache",
  "store_artifacts",
  "store_test_results",
  "persist_to_workspace",
  "attach_workspace",
  "add_ssh_keys",
  "install_signing_bundle",
]);
