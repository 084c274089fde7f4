import type { Arguments } from "../../../arguments.ts";
import { splitAssignment } from "../../common/words.ts";
import { readPythonPattern } from "../pattern.ts";
import { CORE } from "./config.ts";
import { ToxEnvironment, type ToxRun } from "./environment.ts";
import { expandNames, holds, readCondition } from "./factors.ts";

const coreLines = (run: ToxRun, key: string, section = CORE): string[] =>
  new ToxEnvironment(run, "").lines(key, section).map(({ text }) => text);

const defaultNames = (run: ToxRun): string[] => expandNames(coreLines(run, "env_list").join("\n"));

export const declaredNames = (run: ToxRun): string[] => [...new Set([...defaultNames(run), ...run.config.sections])];

const withFactors = (names: readonly string[], expression: string): string[] => {
  const condition = readCondition(expression);
  return names.filter((name) => holds(condition, new Set(name.split("-"))));
};

function withLabels(run: ToxRun, labels: readonly string[]): string[] {
  const listed = coreLines(run, "labels").map(splitAssignment);
  const hasLabel = (name: string): boolean =>
    new ToxEnvironment(run, name)
      .lines("labels")
      .some(({ text }) => expandNames(text).some((own) => labels.includes(own)));
  return [
    ...listed.flatMap(([label, names = ""]) => (labels.includes(label) ? expandNames(names) : [])),
    ...declaredNames(run).filter(hasLabel),
  ];
}

/**
 * On GitHub Actions, tox-gh-actions and tox-gh choose by the version of Python. That is not known here, so this is
 * what any version chooses. Undefined without such a mapping.
 */
function chosenByPlugin(run: ToxRun): string[] | undefined {
  if (!run.call.env.has("GITHUB_ACTIONS")) return undefined;
  const mapped = (section: string): string =>
    coreLines(run, "python", section)
      .map((line) => line.replace(/^[^:=]*[:=]/, ""))
      .join(",");
  const [factors, names] = [mapped("gh-actions"), mapped("gh")];
  if (factors !== "") return withFactors(defaultNames(run), factors);
  return names === "" ? undefined : expandNames(names);
}

function askedFor(run: ToxRun, args: Arguments): string[] {
  const { env } = run.call;
  const named = expandNames(args.values("-e").join(",") || (env.get("TOXENV") ?? ""));
  if (named.length > 0) return named.includes("ALL") ? declaredNames(run) : named;
  if (args.has("-m"))
    return withLabels(
      run,
      args.values("-m").flatMap((labels) => labels.split(" ")),
    );
  if (args.has("-f")) {
    return args.values("-f").flatMap((factors) => factors.split(" ").reduce(withFactors, declaredNames(run)));
  }
  const defaults = defaultNames(run);
  return chosenByPlugin(run) ?? (defaults.length > 0 ? defaults : ["py"]);
}

/** The environments that a command line runs. A name may have unknown parts. */
export function selectNames(run: ToxRun, args: Arguments): string[] {
  const skip = args.value("--skip-env") ?? run.call.env.get("TOX_SKIP_ENV");
  const isSkipped = (skip && readPythonPattern(`^(?:${skip})`)) || undefined;
  return [...new Set(askedFor(run, args))].filter((name) => !isSkipped?.test(name));
}
