import { posix } from "node:path";
import type { Entry } from "../sandbox/index.ts";
import type { TestCommand } from "./command.ts";
import { readManifest } from "./manifest.ts";
import { textOf } from "./runners/runner.ts";

/** The parts of package.json that configure a runner. */
export const RUNNER_KEYS = ["jest", "vitest", "babel", "mocha", "tap", "ava", "c8", "nyc"];

const LOADING_SETTING =
  /(?:setupFiles\w*|global(?:Setup|Teardown)|(?:testE|e)nvironment|(?:testR|r)unner|resolver|transform|reporters?|snapshotSerializers|preset|pytest_plugins|require)["']?\s*[:=]\s*([[(][^\])]*|\{[^}]*|["'][^"']*)/g;
const LOADING_OPTION = /(?<![\w-])(?:-[prc]|--(?:require|import|loader|config[\w-]*|setup\w*|file))["', =]+([^\s"']+)/g;
const CODE_OR_SETTINGS = /(\/(__init__|index))?\.(py|[cm]?[jt]sx?|json|ini|cfg|toml|ya?ml)$/;

function textOfSettings(entry: Entry): string {
  if (posix.basename(entry.path) !== "package.json") return textOf(entry);
  const manifest = readManifest(entry);
  return JSON.stringify(RUNNER_KEYS.map((key) => manifest?.get(key)?.plain()));
}

/** Each name as a path from `folder`, and as a Python module there, without an ending. */
const stemsIn = (text: string, folder: string): string[] =>
  [...text.matchAll(LOADING_SETTING), ...text.matchAll(LOADING_OPTION)]
    .flatMap(([, value = ""]) => value.replaceAll("<rootDir>", ".").match(/[\w.@/-]+/g) ?? [])
    .flatMap((name) => {
      const module = /^\w+(\.\w+)*$/.test(name) ? name.replaceAll(".", "/") : undefined;
      const modules = module === undefined ? [] : [posix.join(folder, module), module, `src/${module}`];
      return [posix.join(folder, name).replace(CODE_OR_SETTINGS, ""), ...modules];
    });

/** Tells the files that these settings and commands load into the runner: plugins, set-up files and further settings. */
export function loadedBy(settings: readonly Entry[], commands: readonly TestCommand[]): (path: string) => boolean {
  const stems = new Set([
    ...settings.flatMap((entry) => stemsIn(textOfSettings(entry), posix.dirname(entry.path))),
    ...commands.flatMap(({ argv, env, cwd }) => stemsIn([...Object.values(env), ...argv].join(" "), cwd)),
  ]);
  const scripts = commands.map(({ argv, cwd }) =>
    posix.join(cwd, argv[/^(ba|da)?sh$/.test(argv[0] ?? "") ? 1 : 0] ?? ""),
  );
  return (path) =>
    scripts.includes(path) || (CODE_OR_SETTINGS.test(path) && stems.has(path.replace(CODE_OR_SETTINGS, "")));
}
