import { Arguments } from "../../arguments.ts";
import type { Reader } from "../../call.ts";
import { activity } from "../../trace.ts";
import { findSubcommand, type Subcommands, traceSubcommand } from "../common/subcommands.ts";
import { findImage, tagImage, traceBuild } from "./build.ts";
import { traceCompose } from "./compose.ts";
import { traceCreate, traceExec, traceRun, traceStart } from "./run.ts";

const GLOBAL_VALUED = ["-H", "--host", "-c", "--context", "--config", "-l", "--log-level", "--connection", "--url"];

/** https://docs.docker.com/reference/cli/docker/ */
const COMMANDS: Subcommands = {
  run: traceRun,
  create: traceCreate,
  start: traceStart,
  exec: traceExec,
  "build bud": traceBuild,
  compose: traceCompose,
  bake: (call, args) =>
    args.includes("--push") || args.includes("--print")
      ? activity(args.includes("--push") ? "publish" : "bookkeeping", "docker")
      : call.check({ tool: "docker", kind: "package" }),
  tag(call, [source = "", tag = ""]) {
    tagImage(call, tag, findImage(call, source));
    return activity("bookkeeping", "docker");
  },
  wait: (call) => call.unknown("verdict-from-output", "`docker wait` prints a container's status, and succeeds"),
  scout: (call, args) =>
    new Arguments(args).has("-e", "--exit-code")
      ? call.check({ tool: "docker", kind: "security" })
      : activity("report", "docker"),
  // `docker container run` is `docker run`; what else these groups hold manages objects.
  "container image builder": (call, args) => findSubcommand(call, args, COMMANDS) ?? activity("bookkeeping", "docker"),
  buildx: (call, args) =>
    /^(build|b|bake)$/.test(args[0] ?? "")
      ? traceSubcommand(call, [args[0] === "bake" ? "bake" : "build", ...args.slice(1)], COMMANDS)
      : activity(args[0] === "imagetools" ? "publish" : "provision", "docker"),
  "push manifest trust stack service": "publish",
  "cp save load export import": "transport",
  "pull login logout network volume context plugin swarm machine pod stop restart kill pause unpause commit":
    "provision",
  "ps images logs inspect info version rm rmi system history top stats port events diff search rename": "bookkeeping",
};

export const traceDocker: Reader = (call) =>
  traceSubcommand(call, new Arguments(call.args, { valued: GLOBAL_VALUED, stopAtOperand: true }).words, COMMANDS);
