import type { Call } from "../../../call.ts";
import { resolvePath } from "../../../workspace.ts";
import { type Element, parseXml } from "../xml.ts";
import type { CommandLine, Setting } from "./command-line.ts";

/** A project or one of its active profiles: they have the same shape. */
interface Layer {
  readonly element: Element;
  readonly isChoice: boolean;
}

/** One run of a plugin's goal that a pom declares. */
export interface Execution {
  readonly id: string;
  readonly goals: readonly string[];
  readonly phase: string | undefined;
  readonly element: Element;
}

const MAX_INDIRECTION = 8;

function readPom(call: Call, path: string): { folder: string; project: Element } | undefined {
  const file = call.kind(path) === "folder" ? resolvePath(path, "pom.xml") : path;
  const inRepo = call.repoPath(file);
  const project = inRepo === undefined ? undefined : call.repo.parsed(inRepo, parseXml);
  return project && { folder: resolvePath(file, ".."), project };
}

/** A pom with what it inherits from the parents that are in the repository. */
export class Module {
  /** Strongest first. */
  private readonly layers: Layer[] = [];

  private constructor(
    private readonly call: Call,
    private readonly line: CommandLine,
    readonly folder: string,
    readonly project: Element,
  ) {
    for (let pom: ReturnType<typeof readPom> = { folder, project }; pom;) {
      const element: Element = pom.project;
      if (this.layers.some((layer) => layer.element === element)) break;
      this.layers.push(...this.activeProfiles(element).toReversed(), { element, isChoice: false });
      const parent = element.get("parent");
      const path = parent?.get("relativePath")?.text ?? "../pom.xml";
      pom = parent && path !== "" ? readPom(call, resolvePath(pom.folder, path)) : undefined;
      if (pom?.project.get("artifactId")?.text !== parent?.get("artifactId")?.text) break;
    }
  }

  /** The pom at `path` and, unless `-N` is given, its modules and theirs. */
  static reactor(call: Call, line: CommandLine, path: string): Module[] {
    const found = new Map<Element, Module>();
    const add = (from: string): void => {
      const pom = readPom(call, from);
      if (!pom || found.has(pom.project)) return;
      call.tracer.spend();
      const module = new Module(call, line, pom.folder, pom.project);
      found.set(pom.project, module);
      if (line.placeOf("-N", "--non-recursive")) return;
      const own = [pom.project, ...module.activeProfiles(pom.project).map(({ element }) => element)];
      for (const { text } of own.flatMap((element) => element.all("modules", "module")))
        add(resolvePath(pom.folder, text));
    };
    add(path);
    return [...found.values()];
  }

  get hasTests(): boolean {
    const isMoved = this.layers.some(({ element }) => element.get("build", "testSourceDirectory"));
    return isMoved || this.call.kind(resolvePath(this.folder, "src/test")) === "folder";
  }

  /** A plugin's parameter. What the pom configures beats the property, even one given with `-D`. */
  parameter(artifact: string, executionId: string, name: string, property: string): Setting | undefined {
    const declarations = this.declarations(artifact);
    const ofExecution = declarations.flatMap(({ element, isChoice }) =>
      executionsOf(element).flatMap((execution) =>
        execution.id === executionId ? { element: execution.element, isChoice } : [],
      ),
    );
    return this.firstSet([...ofExecution, ...declarations], "configuration", name) ?? this.property(property);
  }

  /** A plugin that only `pluginManagement` names does not run. Executions of one id are merged. */
  executions(artifact: string): Execution[] {
    const isUsed = this.layers.some(({ element }) => pluginsIn(element.get("build"), artifact).length > 0);
    const merged = new Map<string, Execution>();
    for (const next of isUsed ? this.declarations(artifact).flatMap(({ element }) => executionsOf(element)) : []) {
      const first = merged.get(next.id) ?? next;
      merged.set(next.id, { ...first, goals: [...first.goals, ...next.goals], phase: first.phase ?? next.phase });
    }
    return [...merged.values()];
  }

  private declarations(artifact: string): Layer[] {
    return [["build"], ["build", "pluginManagement"]].flatMap((path) =>
      this.layers.flatMap(({ element, isChoice }) =>
        pluginsIn(element.get(...path), artifact).map((plugin) => ({ element: plugin, isChoice })),
      ),
    );
  }

  private property(name: string, depth = 0): Setting | undefined {
    return this.line.property(name) ?? this.firstSet(this.layers, "properties", name, depth);
  }

  private firstSet(layers: readonly Layer[], table: string, name: string, depth = 0): Setting | undefined {
    const layer = layers.find(({ element }) => element.get(table, name));
    const element = layer?.element.get(table, name);
    if (!layer || !element || depth > MAX_INDIRECTION) return undefined;
    const reference = /^\$\{(.+)\}$/.exec(element.text)?.[1];
    if (reference !== undefined) return this.property(reference, depth + 1);
    return {
      value: element.text,
      at: element.at,
      shown: `<${name}>${element.text}</${name}>`,
      isChoice: layer.isChoice,
    };
  }

  /** A profile that the JDK, the system or a file switches on holds on some machines only, and is left out. */
  private activeProfiles(project: Element): Layer[] {
    const asked = this.line.list("-P", "--activate-profiles").map((id) => id.replace(/^[+?]/, "").replace(/^-/, "!"));
    const allowed = project
      .all("profiles", "profile")
      .filter((profile) => !asked.includes(`!${profile.get("id")?.text}`));
    const active = allowed.filter(
      (profile) => asked.includes(profile.get("id")?.text ?? "") || this.isTriggered(profile),
    );
    if (active.length > 0) return active.map((element) => ({ element, isChoice: true }));
    const defaults = allowed.filter((profile) => profile.get("activation", "activeByDefault")?.text === "true");
    return defaults.map((element) => ({ element, isChoice: false }));
  }

  private isTriggered(profile: Element): boolean {
    const condition = profile.get("activation", "property");
    if (!condition || ["jdk", "os", "file"].some((other) => profile.get("activation", other))) return false;
    const [written = "", wanted] = [condition.get("name")?.text, condition.get("value")?.text];
    const name = written.replace(/^!/, "");
    const value = name.startsWith("env.") ? this.call.env.get(name.slice(4)) : this.line.property(name)?.value;
    if (wanted === undefined) return (value === undefined) === written.startsWith("!");
    return wanted.startsWith("!") ? value !== wanted.slice(1) : value === wanted;
  }
}

const pluginsIn = (build: Element | undefined, artifact: string): Element[] =>
  build?.all("plugins", "plugin").filter((plugin) => plugin.get("artifactId")?.text === artifact) ?? [];

const executionsOf = (plugin: Element): Execution[] =>
  plugin.all("executions", "execution").map((element) => ({
    id: element.get("id")?.text ?? "default",
    goals: element.all("goals", "goal").map(({ text }) => text),
    phase: element.get("phase")?.text,
    element,
  }));
