import type { Data } from "../../repo/data.ts";
import type { Repo } from "../../repo/repo.ts";
import { display, Unknown } from "../../trace/value.ts";
import { type Decision, type Leg, NO, type Step, type StepState, type Work, YES } from "../pipeline.ts";
import { asWritten, isOn } from "../common/data.ts";
import { allHold } from "../common/logic.ts";
import { mayBeSet, siteOf, unknownWork, whileGreen } from "../common/steps.ts";
import { type BasicStep, BUILT_IN } from "./commands.ts";
import { environmentOf, Folders, type Machine } from "./machine.ts";
import { interpreterFor, withBashEnv } from "./shell.ts";

const HALT = /^[^#\n]*\bcircleci(?:-agent)?\s+(?:step|task)\s+halt\b/m;
const BRANCHING = /\b(if|case|while|until|for|exit|function|trap)\b|\|\||&&|\(\)/;

const isRun = ({ name }: BasicStep): boolean => name === "run" || name === "deploy";

const commandOf = (step: BasicStep): Data | undefined =>
  isRun(step) ? (step.given?.isMap ? step.given.get("command") : step.given) : undefined;

/** Whether the job goes on after this step. `circleci-agent step halt` ends it, green. */
function goesOnAfter(step: BasicStep): Decision {
  const script = commandOf(step)?.source();
  const halt = script && HALT.exec(script.text);
  if (!halt || step.scope.guard.holds === false || step.given?.get("when")?.text() === "on_fail") return YES;
  const at = script.locate(halt.index + halt[0].length - 1);
  const isCertain = step.scope.guard.holds && !BRANCHING.test(script.text.slice(0, halt.index + halt[0].length));
  const text = "circleci-agent step halt";
  return isCertain
    ? { holds: false, at, text, deliberate: true }
    : { holds: undefined, at, text, origins: Unknown.input };
}

function timing(when: Data | undefined, state: StepState): Decision {
  if (when?.text() === "always") return YES;
  return when?.text() === "on_fail" ? { holds: state.failed, at: when.at, text: "when: on_fail" } : whileGreen(state);
}

function workOf(step: BasicStep, machine: Machine, folders: Folders): Work {
  const { item, name, given, scope } = step;
  if (isRun(step)) {
    const command = commandOf(step);
    if (command?.text() === undefined) return unknownWork(name, "unsupported-syntax", item, "it has no `command`");
    return {
      kind: "script",
      script: folders.rewrite(command.source()),
      interpreter: interpreterFor(given?.get("shell")?.text() ?? machine.shell),
      cwd: folders.resolve(given?.get("working_directory")?.text()),
      env: new Map([...machine.env, ["CIRCLE_WORKING_DIRECTORY", folders.resolve()], ...environmentOf(given)]),
    };
  }
  const builtIn = name.replaceAll("-", "_");
  const action = BUILT_IN.has(builtIn) ? { name: builtIn, version: "" } : scope.library.published(name);
  if (!action) return unknownWork(name, "unknown-task", item, `no command or orb named \`${name}\` is defined`);
  const inputs = new Map(given?.entries().map(([key, value]) => [key.toLowerCase(), folders.rewrite(value.source())]));
  const actionName = `circleci:${action.name.toLowerCase()}`;
  return {
    kind: "action",
    name: actionName,
    version: action.version,
    inputs,
    at: item.at,
    cwd: folders.resolve(),
    env: machine.env,
  };
}

function toStep(step: BasicStep, reached: Decision, work: Work): Step {
  const { item, name, given, scope } = step;
  const title = isRun(step) ? asWritten(given?.get("name") ?? commandOf(step)) : undefined;
  const background = isRun(step) ? given?.get("background") : undefined;
  const tolerated = isOn(background) ? { holds: true, at: background?.at, text: "background: true" } : NO;
  return {
    sites: [siteOf(item, scope.owner, title ?? asWritten(item) ?? name)],
    runs: (state) => allHold(reached, scope.guard, timing(given?.get("when"), state)),
    tolerated: () => tolerated,
    work: ({ exported }) => (work.kind === "script" ? { ...work, env: withBashEnv(work.env, exported) } : work),
  };
}

export function legOf(repo: Repo, label: string, machine: Machine, steps: readonly BasicStep[]): Leg {
  const checkout = steps.find(({ name }) => name === "checkout");
  const folders = new Folders(repo, machine.workingDirectory, checkout && (checkout.given?.get("path")?.text() ?? "."));
  let reached = YES;
  const legSteps = steps.map((step) => {
    const result = toStep(step, reached, workOf(step, machine, folders));
    reached = allHold(reached, goesOnAfter(step));
    return result;
  });
  return { label: display(label), os: machine.os, tolerated: NO, mayBeSet, steps: legSteps };
}
