import { Arguments } from "../../arguments.ts";
import type { Call, Reader } from "../../call.ts";
import { activity, allOf, type CheckKind, doubting, ignoring, NOTHING, type Trace, via } from "../../trace.ts";
import { Unknown } from "../../value.ts";
import { missingFile, unknownTask } from "../common/subcommands.ts";
import { splitAssignment, splitWords } from "../common/words.ts";
import { buildPart } from "./part.ts";
import { type Element, parseXml } from "./xml.ts";

/** A task that can fail on a defect, the attribute that says whether it does, and that attribute's default. */
const VERDICTS = new Map<string, readonly [CheckKind | "command", attribute: string, halts: boolean]>([
  ["javac", ["compile", "failonerror", true]],
  ["junit", ["test", "haltonfailure", false]],
  ["junitlauncher", ["test", "haltonfailure", false]],
  ["testng", ["test", "haltonfailure", false]],
  ["checkstyle", ["lint", "failonviolation", true]],
  ["exec", ["command", "failonerror", false]],
]);

const PLUMBING = new Set(
  `mkdir delete copy move echo property tstamp path jar war zip tar unzip untar get chmod touch condition available
  taskdef typedef junitreport javadoc manifest replace description fail loadfile checksum uptodate`.split(/\s+/),
);

const isOn = (value: string): boolean => /^(true|yes|on)$/i.test(value);

/** https://ant.apache.org/manual/targets.html */
class AntBuild {
  private readonly visited = new Set<string>();
  private readonly targets: Element[];

  constructor(
    private readonly call: Call,
    private readonly project: Element,
    private readonly defined: ReadonlyMap<string, string | undefined>,
  ) {
    this.targets = project.all("target");
  }

  target(name: string): Trace {
    if (this.visited.has(name)) return NOTHING;
    this.visited.add(name);
    const target = this.targets.find((each) => each.attribute("name") === name);
    if (!target) return unknownTask(this.call, "target", name);
    const needed = (target.attribute("depends")?.match(/[^\s,]+/g) ?? []).map((other) => this.target(other));
    if (this.defined.has(target.attribute("unless") ?? "")) return allOf(needed);
    const own = allOf(target.children.map((task) => this.task(task)));
    const condition = target.attribute("if");
    const detail = `whether the property \`${condition}\` is set is only known at run time`;
    const isCertain = condition === undefined || this.defined.has(condition);
    return via(
      allOf([...needed, isCertain ? own : doubting(own, { code: "depends-on-unknown", at: target.at, detail })]),
      target.at,
      name,
    );
  }

  private task(task: Element): Trace {
    const { name, at } = task;
    const call = this.call.with({ at });
    if (name === "antcall") return this.target(this.fill(task.attribute("target") ?? ""));
    if (/^(sequential|parallel|jacoco:coverage)$/.test(name))
      return allOf(task.children.map((inner) => this.task(inner)));
    if (PLUMBING.has(name) || name.startsWith("ivy:")) return activity("provision", "ant");
    const [kind, attribute = "", usually] = VERDICTS.get(name) ?? [];
    if (!kind) return call.unknown("unknown-task", `the Ant task \`<${name}>\` is not understood`);
    const trace =
      kind === "command" ? this.command(call, task) : via(buildPart(call, "ant", kind, `${name}:${at.line}`), at, name);
    const written = [task, ...task.children]
      .flatMap((element) => element.attribute(attribute) ?? [])
      .map((value) => this.fill(value));
    if (written.length > 0 ? written.some(isOn) : usually) return trace;
    const noted = [task, ...task.children].flatMap(
      (element) => element.attribute("failureproperty") ?? element.attribute("resultproperty") ?? [],
    );
    const fails = this.targets.flatMap((target) => target.all("fail"));
    if (fails.some((fail) => noted.includes(fail.attribute("if") ?? ""))) return trace;
    if (written.includes(Unknown.input) || (noted.length > 0 && fails.length > 0)) {
      return doubting(trace, {
        code: "depends-on-unknown",
        at,
        detail: `whether a failure of \`<${name}>\` is raised depends on a property`,
      });
    }
    return ignoring(trace, {
      cause: "verdict-off",
      at,
      detail: `\`<${name}>\` does not fail the build unless \`${attribute}\` is true`,
    });
  }

  private command(call: Call, task: Element): Trace {
    const args = task.all("arg").flatMap((arg) => {
      const line = arg.attribute("line");
      return line === undefined ? [arg.attribute("value") ?? arg.attribute("file") ?? ""] : splitWords(line);
    });
    const argv = [task.attribute("executable") ?? "", ...args].map((word) => this.fill(word));
    return call.run(argv, { cwd: this.fill(task.attribute("dir") ?? ".") });
  }

  private fill(text: string): string {
    return text.replace(/\$\{([^}]*)\}/g, (_, name: string) => {
      const declared = this.project.all("property").find((property) => property.attribute("name") === name);
      const value = this.defined.get(name) ?? declared?.attribute("value") ?? declared?.attribute("location");
      return name === "basedir" ? this.call.cwd : value === undefined || value.includes("${") ? Unknown.input : value;
    });
  }
}

export const traceAnt: Reader = (call) => {
  const valued = ["-f", "-file", "-buildfile", "-lib", "-logger", "-listener", "-logfile", "-l", "-propertyfile"];
  const args = new Arguments(call.args, { valued, longSingleDash: true });
  if (args.has("-version", "-help", "-h", "-p", "-projecthelp", "-diagnostics")) return activity("bookkeeping", "ant");
  const file = args.value("-f", "-file", "-buildfile") ?? "build.xml";
  const path = call.repoPath(file);
  const project = path === undefined ? undefined : call.repo.parsed(path, parseXml);
  if (!project) return missingFile(call, file);
  const defined = new Map(call.args.filter((arg) => arg.startsWith("-D")).map((arg) => splitAssignment(arg.slice(2))));
  const build = new AntBuild(call.with({ cwd: `${file}/../${project.attribute("basedir") ?? "."}` }), project, defined);
  const targets = args.words.length > 0 ? args.words : [project.attribute("default") ?? ""];
  return allOf(targets.map((name) => build.target(name)));
};
