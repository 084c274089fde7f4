import { posix } from "node:path";
import type { Entry } from "../sandbox/index.ts";
import type { TestCommand } from "./command.ts";
import { readManifest } from "./manifest.ts";
import { textOf } from "./runners/runner.ts";

/** The parts of package.json that configure a runner. */
export const RUNNER_KEYS = ["jest", "vitest", "babel", "mocha", "tap", "ava", "c8", "nyc"];

const LOADING_SETTING =
  /(?<![\w-])(?:setupFiles\w*|global(?:Setup|Teardown)|(?:testE|e)nvironment|(?:testR|r)unner|resolver|transform|reporters?|snapshotSerializers|preset|pytest_plugins|require)["']?\s*[:=]\s*([[(][^\])]*|\{[^}]*|["'][^"']*)/g;
const LOADING_OPTION = /(?<![\w-])(?:-[prc]|--(?:require|import|loader|config[\w-]*|setup\w*|file))["', =]+([^\s"']+)/g;
/** pytest's own options, on their line, the lines indented under it, or in a list. */
const PYTEST_OPTIONS = /^addopts *= *(\[[^\]]*|.*(\r?\n[ \t].*)*)/gm;
/** A file that an interpreter is told to run, or that is run by its path. */
const SCRIPT =
  /(?:(?<![\w.-])(?:(?:ba|da)?sh|python[\d.]*|node|tsx|ruby|perl|php|source)(?: +(?!-[cm] |--check )-\S+)* +|(?:^|[;&|(]|-c ) *(?=\S*\/))([\w./@-]+)/g;
const CODE_OR_SETTINGS = /(\/(__init__|index))?\.(py|[cm]?[jt]sx?|json|ini|cfg|toml|ya?ml)$/;

function textOfSettings(entry: Entry): string {
  if (posix.basename(entry.path) !== "package.json") return textOf(entry);
  const manifest = readManifest(entry);
  return JSON.stringify(RUNNER_KEYS.map((key) => manifest?.get(key)?.plain()));
}

/** Each name as a path from `folder`, and as a Python module there, without an ending. */
const stemsIn = (settings: string, options: string, folder: string): string[] =>
  [...settings.matchAll(LOADING_SETTING), ...options.matchAll(LOADING_OPTION)]
    .flatMap(([, value = ""]) => value.replaceAll("<rootDir>", ".").match(/[\w.@/-]+/g) ?? [])
    .flatMap((name) => {
      const module = /^\w+(\.\w+)*$/.test(name) ? name.replaceAll(".", "/") : undefined;
      const modules = module === undefined ? [] : [posix.join(folder, module), module, `src/${module}`];
      return [posix.join(folder, name).replace(CODE_OR_SETTINGS, ""), ...modules];
    });

/** Tells the files that these settings and commands load into the runner: plugins, set-up files and further settings. */
export function loadedBy(settings: readonly Entry[], commands: readonly TestCommand[]): (path: string) => boolean {
  const lines = commands.map(({ before, argv, env, cwd }) => ({
    cwd,
    line: [...before, ...argv].join(" "),
    last: [...Object.values(env), ...argv].join(" "),
  }));
  const stems = new Set([
    ...settings.flatMap((entry) => {
      const text = textOfSettings(entry);
      return stemsIn(text, text.match(PYTEST_OPTIONS)?.join(" ") ?? "", posix.dirname(entry.path));
    }),
    ...lines.flatMap(({ last, cwd }) => stemsIn(last, last, cwd)),
  ]);
  const scripts = lines.flatMap(({ line, cwd }) =>
    [...line.matchAll(SCRIPT)].map(([, path = ""]) => posix.join(cwd, path)),
  );
  return (path) =>
    scripts.includes(path) || (CODE_OR_SETTINGS.test(path) && stems.has(path.replace(CODE_OR_SETTINGS, "")));
}
