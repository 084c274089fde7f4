import { Call, type Env } from "../../call.ts";
import type { Trace } from "../../trace.ts";
import { Unknown } from "../../value.ts";
import { resolvePath } from "../../workspace.ts";
import { splitAssignment, variable } from "../common/words.ts";

/** A path inside a container and the machine's path whose content it has. */
export interface Bind {
  readonly inside: string;
  readonly outside: string;
}

/** What a command inside a container sees. */
export interface Container {
  /** Undefined where an image from elsewhere decides it. */
  readonly workdir: string | undefined;
  readonly env: Env;
  /** Later ones cover earlier ones. */
  readonly binds: readonly Bind[];
}

export const FOREIGN_CONTAINER: Container = { workdir: undefined, env: new Map(), binds: [] };

export interface Changes {
  readonly workdir?: string;
  readonly env?: Iterable<readonly [string, string]>;
  readonly binds?: readonly Bind[];
}

export const changed = <T extends Container>(base: T, { workdir, env = [], binds = [] }: Changes): T => ({
  ...base,
  workdir: workdir === undefined ? base.workdir : resolvePath(base.workdir ?? "/", workdir),
  env: new Map([...base.env, ...env]),
  binds: [...base.binds, ...binds],
});

/** `NAME=value` settings. A bare `NAME` hands on the caller's own value. */
export const readVariables = (call: Call, settings: readonly string[]): [string, string][] =>
  settings.flatMap<[string, string]>((setting) => {
    const [name, value = variable(call, name)] = splitAssignment(setting);
    return value === undefined ? [] : [[name, value]];
  });

/** `source:target[:options]` or `type=bind,source=…,target=…`. A named volume holds nothing of the repository. */
export function readBind(call: Call, text: string): Bind[] {
  const fields = new Map(text.split(",").map(splitAssignment));
  const [source, target] = fields.has("type")
    ? [
        fields.get("source") ?? fields.get("src"),
        fields.get("target") ?? fields.get("dst") ?? fields.get("destination"),
      ]
    : text.split(":");
  return source && target && /^[./]/.test(source)
    ? [{ inside: resolvePath("/", target), outside: call.resolve(source) }]
    : [];
}

/** The machine's path for one inside. A folder that files were copied into one by one stands for where they came from. */
function outsidePath({ binds }: Container, path: string): string | undefined {
  const prefix = (folder: string): string => (folder === "/" ? folder : `${folder}/`);
  const around = binds.findLast(({ inside }) => prefix(path).startsWith(prefix(inside)));
  if (around) return resolvePath(around.outside, path.slice(prefix(around.inside).length));
  const below = binds.find(
    ({ inside, outside }) => inside.startsWith(prefix(path)) && outside.endsWith(inside.slice(prefix(path).length - 1)),
  );
  return below?.outside.slice(0, prefix(path).length - 1 - below.inside.length);
}

/** Traces work in the container, with its binds mounted for as long as that takes. */
export function inside(call: Call, container: Container, work: (call: Call) => Trace): Trace {
  const { workspace } = call;
  const mounts = container.binds
    .filter((bind) => bind.inside !== "/" && workspace.repoPath(bind.inside) === undefined)
    .map((bind) => ({ folder: bind.inside, shows: workspace.repoPath(bind.outside) }));
  const { workdir } = container;
  const cwd = (workdir === undefined ? undefined : outsidePath(container, workdir)) ?? Unknown.input;
  for (const { folder, shows } of mounts) workspace.mount(folder, shows);
  try {
    return work(new Call(call.tracer, call.argv, cwd, container.env, call.at, call.stdin));
  } finally {
    for (const { folder } of mounts) workspace.mount(folder, undefined);
  }
}
