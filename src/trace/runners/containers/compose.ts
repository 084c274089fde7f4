import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import { activity, allOf, type Trace } from "../../trace.ts";
import { missingFile, traceSubcommand, unknownTask } from "../common/subcommands.ts";
import { splitWords } from "../common/words.ts";
import { onlyVerdicts, traceImageBuild } from "./build.ts";
import { ComposeProject } from "./compose-project.ts";
import {
  detached,
  execute,
  isDetached,
  parseRunOptions,
  start,
  unawaited,
  withEntrypoint,
  withOptions,
} from "./run.ts";

const GLOBAL_VALUED = `-f --file -p --project-name --project-directory --profile --env-file --ansi --progress --parallel
  --log-level`.split(/\s+/);
const VALUED = `--exit-code-from --scale -t --timeout --wait-timeout --pull --attach --no-attach --build-arg --builder
  --progress -m --memory --ssh`.split(/\s+/);

const traceService = (project: ComposeProject, name: string): Trace =>
  project.has(name) ? start(project.call, project.imageOf(name), []) : unknownTask(project.call, "service", name);

/** Compose fails when a service that another waits to see completed does not end well. */
function prerequisites(project: ComposeProject, services: readonly string[]): Trace {
  const awaited = [...project.dependencies(services)].filter(([, mustSucceed]) => mustSucceed);
  return allOf(awaited.map(([name]) => onlyVerdicts(traceService(project, name))));
}

function dropped({ call }: ComposeProject, service: string, trace: Trace, decider: string | undefined): Trace {
  return unawaited(call, service, trace, {
    cause: "status-dropped",
    detail: `\`compose up\` ${decider === undefined ? "succeeds" : `ends with the status of \`${decider}\``} whatever the service \`${service}\` exits with`,
    remedy: `Add \`--exit-code-from ${service}\`, or use \`compose run ${service}\`.`,
  });
}

function up(project: ComposeProject, args: Arguments): Trace {
  const named = project.select(args.words);
  const services = [...new Set([...named, ...(args.has("--no-deps") ? [] : project.dependencies(named).keys())])];
  const decider = args.value("--exit-code-from");
  const anyDecides = decider === undefined && args.has("--abort-on-container-exit", "--abort-on-container-failure");
  const traces = services.map((name) => {
    const trace = traceService(project, name);
    if (name === decider) return trace;
    // An image from elsewhere that keeps its own command is a database or its like.
    if (anyDecides) return project.imageOf(name).cmd || project.imageOf(name).entrypoint ? trace : onlyVerdicts(trace);
    return dropped(project, name, onlyVerdicts(trace), decider);
  });
  return allOf([activity("provision", "docker"), prerequisites(project, named), ...traces]);
}

function run(project: ComposeProject, call: Call, args: Arguments): Trace {
  const [name = "", ...command] = args.words;
  if (!project.has(name)) return unknownTask(call, "service", name);
  const entrypoint = args.value("--entrypoint");
  const image = withEntrypoint(
    call,
    withOptions(call, project.imageOf(name), args),
    entrypoint === undefined ? undefined : splitWords(entrypoint),
  );
  return allOf([prerequisites(project, args.has("--no-deps") ? [] : [name]), start(call, image, command)]);
}

function build(project: ComposeProject, args: Arguments): Trace {
  const traces = project.select(args.words).flatMap((name) => {
    const request = project.buildOf(name);
    const tag = project.tagOf(name);
    return request ? traceImageBuild(project.call, request, tag === undefined ? [] : [tag], args.has("--push")) : [];
  });
  return allOf([activity("provision", "docker"), ...traces]);
}

/** https://docs.docker.com/reference/cli/docker/compose/ */
export function traceCompose(call: Call, line: readonly string[]): Trace {
  const global = new Arguments(line, { valued: GLOBAL_VALUED, stopAtOperand: true });
  const inProject = (trace: (project: ComposeProject) => Trace): Trace => {
    const project = ComposeProject.find(call, global);
    return project ? trace(project) : missingFile(call, global.value("-f", "--file") ?? "compose.yaml");
  };
  return traceSubcommand(call, global.words, {
    up(_, words) {
      const args = new Arguments(words, { valued: VALUED });
      if (args.has("--no-start")) return activity("provision", "docker");
      if (!isDetached(args) && !args.has("--wait")) return inProject((project) => up(project, args));
      // Services that start because the whole project does are not what the step is there for.
      const named = args.has("--wait") ? [] : args.words;
      const work =
        named.length > 0 ? inProject((project) => allOf(named.map((name) => traceService(project, name)))) : undefined;
      return detached(call, named[0], work);
    },
    run(_, words) {
      const args = parseRunOptions(words);
      const trace = inProject((project) => run(project, call, args));
      return isDetached(args) ? detached(call, args.words[0], trace) : trace;
    },
    exec: (_, words) => execute(call, words, (name) => ComposeProject.find(call, global)?.imageOf(name)),
    build: (_, words) => inProject((project) => build(project, new Arguments(words, { valued: VALUED }))),
    wait: (_, words) =>
      inProject((project) => allOf(new Arguments(words).words.map((name) => traceService(project, name)))),
    "push publish": "publish",
    "pull create start restart stop down rm kill pause unpause scale": "provision",
    cp: "transport",
    "logs ps ls images top port version events stats config convert": "bookkeeping",
  });
}
