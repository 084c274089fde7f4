import type { Data } from "../../../repo/data.ts";
import { joinSources, replaceInSource, type Source, sourceAt } from "../../../repo/source.ts";
import { Arguments } from "../../arguments.ts";
import type { Call, Os, Reader } from "../../call.ts";
import { activity, allOf, skipping, type Trace, via } from "../../trace.ts";
import { Unknown } from "../../value.ts";
import { plainShell, startOf } from "./project.ts";

const VALUED = ["--platform", "--archs", "--only", "--output-dir", "--config-file", "--enable"];

/** How each system shows in a build identifier such as `cp312-win_amd64`. */
const IDENTIFIER_PARTS: readonly (readonly [Os, string])[] = [
  ["linux", "linux"],
  ["macos", "macos"],
  ["windows", "win"],
];

const systemsNamed = (selector: string): Os[] =>
  IDENTIFIER_PARTS.filter(([, part]) => selector.includes(part)).map(([os]) => os);

/**
 * The options of one run. The environment beats an override, which beats the platform's table, which beats the rest.
 * https://cibuildwheel.pypa.io/en/stable/configuration/
 */
class Options {
  constructor(
    private readonly call: Call,
    private readonly table: Data | undefined,
    private readonly platform: string,
  ) {}

  fromEnvironment(name: string): string | undefined {
    const key = `CIBW_${name.replaceAll("-", "_")}`.toUpperCase();
    return this.call.env.get(`${key}_${this.platform.toUpperCase()}`) ?? this.call.env.get(key);
  }

  fromFile(name: string): Data | undefined {
    return this.table?.get(this.platform, name) ?? this.table?.get(name);
  }

  /** The command for most wheels, and those for the wheels that an override selects. */
  testCommands(): Source[] {
    const given = this.fromEnvironment("test-command");
    if (given !== undefined) return [sourceAt(given, this.call.at)];
    const overrides = (this.table?.get("overrides")?.items() ?? []).filter((override) => {
      const systems = systemsNamed(override.get("select")?.texts().join(" ") ?? "");
      return override.get("test-command") && (systems.length === 0 || systems.some((os) => os === this.platform));
    });
    const replacesAll = overrides.some((override) => selectsAll(override.get("select")) && !override.get("inherit"));
    const settings = overrides.map((override) => override.get("test-command"));
    return (replacesAll ? settings : [this.fromFile("test-command"), ...settings]).map((setting) =>
      joinSources(setting?.items().map((command) => command.source()) ?? [], " && "),
    );
  }
}

const selectsAll = (selector: Data | undefined): boolean =>
  selector?.texts().join(" ").split(/\s+/).includes("*") ?? false;

function traceTests(call: Call, options: Options, packageFolder: string): Trace {
  const places: Record<string, string> = { project: call.cwd, package: packageFolder, wheel: `${Unknown.product}.whl` };
  const commands = options.testCommands().filter((command) => command.text.trim() !== "");
  const tests = allOf(
    commands.map((command) => {
      const filled = replaceInSource(command, /\{(project|package|wheel)\}/g, ([, name = ""]) => places[name] ?? "");
      return via(call.shell(filled, plainShell("cibuildwheel")), startOf(command), "test-command");
    }),
  );
  const givenSkip = options.fromEnvironment("test-skip");
  // One job that builds without testing is an ordinary choice; a file that turns testing off for all is not.
  if (givenSkip !== undefined) return givenSkip.split(/\s+/).includes("*") ? allOf([]) : tests;
  const skip = options.fromFile("test-skip");
  return skip && selectsAll(skip)
    ? skipping(tests, { cause: "skipped", at: skip.at, detail: '`test-skip = "*"` skips the tests of every wheel' })
    : tests;
}

export const traceCibuildwheel: Reader = (call) => {
  const args = new Arguments(call.args, { valued: VALUED });
  if (args.has("--print-build-identifiers", "--clean-cache", "--help", "-h", "--version")) {
    return activity("bookkeeping", "cibuildwheel");
  }
  const packageFolder = call.resolve(args.words[0] ?? ".");
  const file = (args.value("--config-file") || "{package}/pyproject.toml").replace("{package}", packageFolder);
  const asked = args.value("--platform") ?? call.env.get("CIBW_PLATFORM") ?? "auto";
  const platform = systemsNamed(args.value("--only") ?? "")[0] ?? (asked === "auto" ? call.tracer.os : asked);
  const options = new Options(call, call.data(file)?.get("tool", "cibuildwheel"), platform ?? "linux");
  return allOf([call.check({ tool: "cibuildwheel", kind: "package" }), traceTests(call, options, packageFolder)]);
};
