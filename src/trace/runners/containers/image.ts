import { type Location, sliceSource, type Source } from "../../../repo/source.ts";
import { baseName } from "../../../repo/tree.ts";
import type { Call, Env } from "../../call.ts";
import { allOf, NOTHING, type Trace } from "../../trace.ts";
import { bounded, Unknown } from "../../value.ts";
import { resolvePath } from "../../workspace.ts";
import { expandVariables, splitAssignment, splitWords } from "../common/words.ts";
import { runWithShell } from "../tasks/commands.ts";
import { type Bind, changed, type Container, FOREIGN_CONTAINER, inside } from "./container.ts";
import { type Dockerfile, execForm, type Instruction, type Stage } from "./dockerfile.ts";

export interface Command {
  readonly argv: readonly string[];
  readonly at: Location;
}

export interface Image extends Container {
  /** The image from elsewhere that it is, or is built on. */
  readonly base: string;
  readonly isBuiltHere: boolean;
  readonly entrypoint?: Command;
  readonly cmd?: Command;
  readonly shell: readonly string[];
}

export const foreignImage = (base: string): Image => ({
  ...FOREIGN_CONTAINER,
  base,
  isBuiltHere: false,
  shell: ["/bin/sh", "-c"],
});

const flagValues = ({ flags }: Instruction, pattern: RegExp): string[] =>
  flags.flatMap((flag) => pattern.exec(flag)?.[1] ?? []);

/** A `RUN` that is one here-document runs its text. */
function scriptOf(body: Source): Source {
  const opening = /^<<-?["']?\w+["']?\n/.exec(body.text)?.[0];
  return opening === undefined ? body : sliceSource(body, opening.length, body.text.lastIndexOf("\n"));
}

/** One build of a Dockerfile. As with BuildKit, only the stages that the target needs are built. */
export class ImageBuild {
  private readonly built = new Map<Stage, Image>();
  private readonly runs: (() => Trace)[] = [];
  private readonly globalArgs = new Map<string, string>();

  constructor(
    /** Placed in the build context. */
    private readonly call: Call,
    private readonly file: Dockerfile,
    private readonly buildArgs: Env,
  ) {
    for (const { body } of file.preamble) {
      for (const [name, value] of this.argumentsIn(body.text, this.globalArgs)) this.globalArgs.set(name, value);
    }
  }

  /** Undefined if there is no such stage. */
  image(target: string | undefined): Image | undefined {
    const stage = target ? this.stageNamed(target, this.file.stages.length) : this.file.stages.at(-1);
    return stage && this.stage(stage);
  }

  /** What the `RUN` lines of the stages built so far do. */
  trace(): Trace {
    return allOf(this.runs.map((run) => run()));
  }

  /** What the `RUN` lines of each stage that has not been needed would do. */
  unneeded(): { stage: Stage; trace: Trace }[] {
    return this.file.stages
      .filter((stage) => !this.built.has(stage))
      .map((stage) => {
        const before = this.runs.length;
        this.stage(stage);
        return { stage, trace: allOf(this.runs.splice(before).map((run) => run())) };
      });
  }

  private stageNamed(name: string, before: number): Stage | undefined {
    return this.file.stages
      .slice(0, before)
      .find((stage, index) => stage.name === name.toLowerCase() || String(index) === name);
  }

  private stage(stage: Stage): Image {
    const known = this.built.get(stage);
    if (known) return known;
    const position = this.file.stages.indexOf(stage);
    const earlier = (name: string): Image | undefined => {
      const found = this.stageNamed(expand(name, this.globalArgs), position);
      return found && this.stage(found);
    };
    let image: Image = earlier(stage.from) ?? {
      ...foreignImage(expand(stage.from, this.globalArgs)),
      workdir: "/",
      isBuiltHere: true,
    };
    for (const instruction of stage.instructions) {
      this.call.tracer.spend();
      const sources = flagValues(instruction, /[-,]from=([^,]+)/).map(earlier);
      image = this.apply(image, instruction, sources);
    }
    this.built.set(stage, image);
    return image;
  }

  private apply(image: Image, instruction: Instruction, sources: readonly (Image | undefined)[]): Image {
    const { name, body } = instruction;
    const command = (): Command => ({ argv: execForm(instruction) ?? [...image.shell, body.text], at: body.locate(0) });
    const words = (): string[] =>
      (execForm(instruction) ?? splitWords(body.text)).map((word) => expand(word, image.env));
    switch (name) {
      case "WORKDIR":
        return changed(image, { workdir: words()[0] });
      case "ARG":
        return changed(image, { env: this.argumentsIn(body.text, image.env) });
      case "ENV": {
        const [first = "", ...rest] = words();
        const settings = first.includes("=") ? [first, ...rest] : [`${first}=${rest.join(" ")}`];
        return changed(image, { env: settings.map(splitAssignment).map(([key, value = ""]) => [key, value] as const) });
      }
      case "COPY":
      case "ADD":
        return sources.length > 0 ? image : changed(image, { binds: this.copies(image, words()) });
      case "SHELL":
        return { ...image, shell: words() };
      case "ENTRYPOINT":
        return { ...image, entrypoint: command() };
      case "CMD":
        return { ...image, cmd: command() };
      case "RUN":
        this.runs.push(() => this.run(image, instruction));
        return image;
      default:
        return image;
    }
  }

  private argumentsIn(text: string, env: Env): [string, string][] {
    return splitWords(text)
      .map(splitAssignment)
      .map(([name, fallback]) => {
        const automatic = /^(TARGET|BUILD)(PLATFORM|OS|ARCH|VARIANT)$/.test(name) ? Unknown.input : "";
        return [
          name,
          this.buildArgs.get(name) ??
            (fallback === undefined ? (this.globalArgs.get(name) ?? automatic) : expand(fallback, env)),
        ];
      });
  }

  private copies({ workdir = "/" }: Image, words: readonly string[]): Bind[] {
    const target = words.at(-1) ?? "";
    const folder = resolvePath(workdir, target);
    return words.slice(0, -1).flatMap((source) => {
      const outside = this.call.resolve(`./${source}`);
      const kind = this.call.kind(outside);
      if (kind === undefined && !source.includes("*")) return [];
      const keepsName = kind !== "folder" && /(^\.|\/\.?)$/.test(target);
      return { inside: keepsName ? resolvePath(folder, baseName(source)) : folder, outside };
    });
  }

  /** Until something of the repository is in the image, a `RUN` can only set the image up. */
  private run(image: Image, instruction: Instruction): Trace {
    const mounted = flagValues(instruction, /^--mount=(?!.*(?:from=|type=(?:cache|secret|ssh|tmpfs)))(.*)/).flatMap(
      (mount) => {
        const fields = new Map(mount.split(",").map(splitAssignment));
        return this.copies(image, [
          fields.get("source") ?? fields.get("src") ?? ".",
          fields.get("target") ?? fields.get("dst") ?? ".",
        ]);
      },
    );
    const container = changed(image, { binds: mounted });
    if (container.binds.length === 0) return NOTHING;
    const argv = execForm(instruction);
    return inside(this.call, container, (call) =>
      argv
        ? call.run(argv, { at: instruction.body.locate(0) })
        : runWithShell(call, scriptOf(instruction.body), {
            command: image.shell,
            whyLenient: "`RUN` starts its shell without `-e`",
          }),
    );
  }
}

/** A variable that the Dockerfile does not set may come from the base image. */
const expand = (text: string, env: Env): string =>
  bounded(expandVariables(text, (name) => env.get(name) ?? (text.includes(`{${name}:-`) ? undefined : Unknown.input)));
