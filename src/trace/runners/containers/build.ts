import { Arguments } from "../../arguments.ts";
import type { Call, Env } from "../../call.ts";
import { activity, allOf, type Check, NOTHING, skipping, type Trace } from "../../trace.ts";
import { isKnown } from "../../value.ts";
import { JobMemory } from "../common/job-memory.ts";
import { missingFile, unknownTask } from "../common/subcommands.ts";
import { readVariables } from "./container.ts";
import { parseDockerfile } from "./dockerfile.ts";
import { foreignImage, type Image, ImageBuild } from "./image.ts";

const VALUED = `-f --file -t --tag --target --build-arg --platform --cache-from --cache-to --label --secret --ssh -o
  --output --progress --network --builder --build-context --iidfile --metadata-file --add-host --allow --annotation
  --attest --shm-size --ulimit -m --memory --no-cache-filter --format --arch --manifest`.split(/\s+/);

const images = new JobMemory<Image>("image");

const withoutLatest = (tag: string): string => tag.replace(/:latest$/, "");

export const findImage = (call: Call, tag: string): Image =>
  images.all(call.workspace).get(withoutLatest(tag)) ?? foreignImage(tag);

export function tagImage(call: Call, tag: string, image: Image): void {
  images.set(call, withoutLatest(tag), image);
}

export interface BuildRequest {
  readonly context: string;
  /** Relative to the call's folder. */
  readonly file: string | undefined;
  readonly target: string | undefined;
  readonly buildArgs: Env;
}

/** Undefined where the Dockerfile is not in the repository. */
export function planBuild(call: Call, { context, file, buildArgs }: BuildRequest): ImageBuild | undefined {
  const paths = file === undefined ? [`${context}/Dockerfile`, `${context}/Containerfile`] : [file];
  const [written] = paths
    .flatMap((path) => call.repoPath(path) ?? [])
    .flatMap((path) => call.repo.parsed(path, parseDockerfile) ?? []);
  const dockerfile = written ?? ((file ?? context) === "-" && call.stdin ? parseDockerfile(call.stdin) : undefined);
  return dockerfile && new ImageBuild(call.with({ cwd: context }), dockerfile, buildArgs);
}

/** A tool's verdict on the code. The rest of a `RUN` line or of a service sets things up, understood or not. */
const isVerdict = ({ basis, kind }: Check): boolean =>
  (basis === "tool" || basis === "rerecorded") && kind !== "compile" && kind !== "package";

export const onlyVerdicts = ({ checks }: Trace): Trace => ({
  status: 0,
  checks: checks.filter(isVerdict),
  activities: [],
});

/** BuildKit leaves out a stage that the last does not need. Its checks are missed unless the pipeline builds targets too. */
function otherStages(call: Call, plan: ImageBuild): Trace[] {
  const pipeline = call.repo.source(call.at.path)?.text ?? "";
  return plan.unneeded().map(({ stage: { name }, trace }) => {
    if (call.env.get("DOCKER_BUILDKIT") === "0") return onlyVerdicts(trace);
    if (/\btarget\b/.test(pipeline)) return NOTHING;
    const detail = `the last stage does not need ${name ? `the stage \`${name}\`` : "its stage"}, so the build leaves that out`;
    const remedy = `Build it too, with \`--target ${name ?? "STAGE"}\`.`;
    return skipping(onlyVerdicts(trace), { cause: "unreachable", at: call.at, detail, remedy });
  });
}

/** The build as a package check, with the checks of its `RUN` lines. */
export function traceImageBuild(call: Call, request: BuildRequest, tags: readonly string[], pushes: boolean): Trace {
  const { context, file = `${context}/Dockerfile`, target } = request;
  const plan = planBuild(call, request);
  const itself = pushes
    ? activity("publish", "docker")
    : call.with({ cwd: context }).check({ tool: "docker", kind: "package" });
  // A Dockerfile that the job writes, or names at run time, still has to build.
  if (!plan)
    return pushes || call.repoPath(context) !== undefined || !isKnown(context) ? itself : missingFile(call, file);
  const image = plan.image(target);
  if (!image) return allOf([itself, unknownTask(call, "build stage", target ?? "")]);
  for (const tag of tags) tagImage(call, tag, image);
  return allOf([itself, onlyVerdicts(plan.trace()), ...(target ? [] : otherStages(call, plan))]);
}

/** https://docs.docker.com/reference/cli/docker/buildx/build/ */
export function traceBuild(call: Call, line: readonly string[]): Trace {
  const args = new Arguments(line, { valued: VALUED });
  if (args.has("--check")) return call.check({ tool: "docker", kind: "lint" });
  const request = {
    context: args.words.at(-1) ?? ".",
    file: args.value("-f", "--file") || undefined,
    target: args.value("--target"),
    buildArgs: new Map(readVariables(call, args.values("--build-arg"))),
  };
  const pushes =
    (args.has("--push") && args.value("--push") !== "false") ||
    args.values("-o", "--output").some((output) => /push=true|type=registry/.test(output));
  return traceImageBuild(call, request, args.values("-t", "--tag"), pushes);
}
