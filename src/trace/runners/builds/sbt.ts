import type { Call, Reader } from "../../call.ts";
import { activity, allOf, type CheckKind, NOTHING, type Role, type Trace, via } from "../../trace.ts";
import { unknownTask } from "../common/subcommands.ts";
import { buildPart, rewriting } from "./part.ts";

const CHECKS: readonly (readonly [RegExp, tool: string, CheckKind])[] = [
  [/^(test|testOnly|testQuick|testFull|scripted)$/, "sbt", "test"],
  [/^(compile|package\w*|assembly|stage|publishLocal|publishM2|(fast|full)(Link|Opt)JS|nativeLink)$/, "sbt", "compile"],
  [/^(doc|unidoc|mdoc|makeSite|paradox|tlSite)$/, "sbt", "docs"],
  [/^scalafmt\w*Check(All)?$/, "scalafmt", "format"],
  [/^(scalafix(All)?|scalastyle|scapegoat|headerCheck(All)?|\w+CompileDependenciesTest)$/, "sbt", "lint"],
  [/^(mimaReportBinaryIssues|versionPolicyCheck)$/, "mima", "compatibility"],
  [/^githubWorkflowCheck$/, "sbt", "drift"],
];

const PLUMBING: readonly (readonly [RegExp, Role])[] = [
  [/^(publish\w*|ci-release\w*|release|sona\w+|tl\w*Release\w*)$/, "publish"],
  [/^(coverageReport|coverageAggregate|coveralls|dependency\w+)$/, "report"],
  [
    /^(update|reload|clean|coverage(Off)?|project|set|show|print|version|sbtVersion|about|exit|shutdown|evicted)$/,
    "bookkeeping",
  ],
];

const VALUED = ["-mem", "--mem", "-java-home", "--java-home", "-sbt-version", "--sbt-version", "-ivy", "-sbt-dir"];

/** sbt stops at the first command that fails. https://www.scala-sbt.org/1.x/docs/Running.html */
class Session {
  private readonly expanded = new Set<string>();

  constructor(private readonly call: Call) {}

  run(commands: string): Trace {
    return allOf(commands.split(";").map((command) => this.command(command.trim())));
  }

  private command(written: string): Trace {
    const { call } = this;
    // `+test` runs for every version of Scala, and `++2.13 test` for one.
    const [first = "", ...args] = written.replace(/^\+\+\s*\S+\s*(-v\s*)?|^\+\s*/, "").split(/\s+/);
    if (first === "") return NOTHING;
    if (first === "all") return this.run(args.join(";"));
    if (args[0] === "/") return this.command(args.slice(1).join(" "));
    const alias = this.alias(first);
    if (alias) return alias;
    const task = first.replace(/.*[/:]/, "");
    if (/^scalafmt(All|Sbt)?$/.test(task)) return rewriting(call, "scalafmt", task, "scalafmtCheckAll");
    if (task.startsWith("scalafix") && !args.includes("--check"))
      return rewriting(call, "scalafix", task, `${task} --check`);
    const [, tool, kind] = CHECKS.find(([pattern]) => pattern.test(task)) ?? [];
    if (tool && kind) return buildPart(call, tool, kind, written);
    const role = PLUMBING.find(([pattern]) => pattern.test(task))?.[1];
    return role ? activity(role, "sbt") : unknownTask(call, "task", first);
  }

  private alias(name: string): Trace | undefined {
    const build = this.call.source("build.sbt");
    const aliases =
      build?.text.matchAll(/addCommandAlias\(\s*"([^"]+)"\s*,\s*(?:"""([^]*?)"""|"([^"]*)"\s*,?\s*\))/g) ?? [];
    const found = [...aliases].find((match) => match[1] === name);
    if (!build || !found) return undefined;
    if (this.expanded.has(name)) return NOTHING;
    this.expanded.add(name);
    return via(this.run((found[2] ?? found[3] ?? "").replace(/^\s*\|/gm, "")), build.locate(found.index), name);
  }
}

export const traceSbt: Reader = (call) => {
  const commands = call.args.filter(
    (arg, index) => !arg.startsWith("-") && !VALUED.includes(call.args[index - 1] ?? ""),
  );
  return commands.length === 0 ? activity("bookkeeping", "sbt") : new Session(call).run(commands.join(";"));
};
