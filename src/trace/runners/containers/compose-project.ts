import type { Data } from "../../../repo/data.ts";
import type { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import { expandVariables, splitWords, variable } from "../common/words.ts";
import { type BuildRequest, findImage, planBuild } from "./build.ts";
import { changed, readBind, readVariables } from "./container.ts";
import type { Command, Image } from "./image.ts";

const FILE_NAMES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

/** The services of one or more Compose files. https://docs.docker.com/reference/compose-file/services/ */
export class ComposeProject {
  private constructor(
    /** Placed in the project's folder. */
    readonly call: Call,
    /** Later files override earlier ones. */
    private readonly files: readonly Data[],
    private readonly profiles: readonly string[],
  ) {}

  static find(call: Call, args: Arguments): ComposeProject | undefined {
    const given = args.has("-f", "--file") ? args.values("-f", "--file") : call.env.get("COMPOSE_FILE")?.split(":");
    const folder = args.value("--project-directory");
    const usual = given ? undefined : call.with({ cwd: folder }).findUp(...FILE_NAMES);
    const paths = given ?? (usual === undefined ? [] : [usual, usual.replace(/\.ya?ml$/, ".override$&")]);
    const files = paths.flatMap((path) => call.data(path) ?? []);
    if (files.length < (given?.length ?? 1)) return undefined;
    const profiles = [...args.values("--profile"), ...(call.env.get("COMPOSE_PROFILES")?.split(",") ?? [])];
    return new ComposeProject(call.with({ cwd: folder ?? `${paths[0]}/..` }), files, profiles);
  }

  has(service: string): boolean {
    return this.definitions(service).length > 0;
  }

  /** The named services, or else all that no inactive profile holds back. */
  select(named: readonly string[]): string[] {
    const all = new Set(this.files.flatMap((file) => file.get("services")?.keys() ?? []));
    const isActive = (name: string): boolean =>
      this.field(name, "profiles")
        ?.texts()
        .some((each) => this.profiles.includes(each)) ?? true;
    return named.length > 0 ? [...named] : [...all].filter(isActive);
  }

  /** The services that these need, directly or not, and whether one of them must end well first. */
  dependencies(services: readonly string[]): Map<string, boolean> {
    const found = new Map<string, boolean>();
    const queue = new Set(services);
    for (const service of queue) {
      const needs = this.field(service, "depends_on");
      for (const name of needs?.isMap ? needs.keys() : (needs?.texts() ?? [])) {
        const mustSucceed = needs?.get(name, "condition")?.text() === "service_completed_successfully";
        found.set(name, mustSucceed || found.get(name) === true);
        queue.add(name);
      }
    }
    return found;
  }

  buildOf(service: string): BuildRequest | undefined {
    const build = this.field(service, "build");
    if (!build) return undefined;
    const context = this.text(build.isMap ? build.get("context") : build) ?? ".";
    const file = this.text(build.get("dockerfile"));
    const buildArgs = new Map(this.variables(build.get("args")));
    return { context, file: file && `${context}/${file}`, target: this.text(build.get("target")), buildArgs };
  }

  tagOf(service: string): string | undefined {
    return this.text(this.field(service, "image"));
  }

  /** The service's image under the service's own settings. */
  imageOf(service: string): Image {
    const { call } = this;
    const request = this.buildOf(service);
    const image =
      (request && planBuild(call, request)?.image(request.target)) ?? findImage(call, this.tagOf(service) ?? service);
    const all = (key: string): Data[] => this.definitions(service).flatMap((definition) => definition.get(key) ?? []);
    const volumes = all("volumes").flatMap((list) => list.items());
    const entrypoint = this.command(service, "entrypoint");
    return {
      ...changed(image, {
        workdir: this.text(this.field(service, "working_dir")),
        env: all("environment").flatMap((settings) => this.variables(settings)),
        binds: volumes.flatMap((volume) =>
          readBind(call, this.text(volume) ?? `${this.text(volume.get("source"))}:${this.text(volume.get("target"))}`),
        ),
      }),
      entrypoint: entrypoint ?? image.entrypoint,
      cmd: this.command(service, "command") ?? (entrypoint ? undefined : image.cmd),
    };
  }

  /** Weakest first: what it extends in the same files, then its entry in each. */
  private definitions(service: string, seen: readonly string[] = []): Data[] {
    const own = seen.includes(service) ? [] : this.files.flatMap((file) => file.get("services", service) ?? []);
    const extended = own.findLast((definition) => definition.get("extends"))?.get("extends");
    const base = extended?.get("file") ? undefined : (extended?.get("service") ?? extended)?.text();
    return base === undefined ? own : [...this.definitions(base, [...seen, service]), ...own];
  }

  private field(service: string, key: string): Data | undefined {
    return this.definitions(service)
      .findLast((definition) => definition.get(key))
      ?.get(key);
  }

  private text(value: Data | undefined): string | undefined {
    const written = value?.text();
    return (
      written &&
      expandVariables(written, (name) => variable(this.call, name) ?? this.call.data(".env")?.get(name)?.text())
    );
  }

  private command(service: string, key: string): Command | undefined {
    const value = this.field(service, key);
    if (!value) return undefined;
    return {
      argv: value.isList ? value.items().map((word) => this.text(word) ?? "") : splitWords(this.text(value) ?? ""),
      at: value.at,
    };
  }

  private variables(settings: Data | undefined): [string, string][] {
    const written = settings?.isMap
      ? settings.entries().map(([name, value]) => (value.value === null ? name : `${name}=${this.text(value)}`))
      : (settings?.items() ?? []).map((item) => this.text(item) ?? "");
    return readVariables(this.call, written);
  }
}
