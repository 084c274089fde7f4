import type { Data } from "../../repo/data.ts";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import { baseName, childPath, parentPath } from "../../repo/tree.ts";
import { Arguments } from "../../trace/arguments.ts";
import { configPlaces, entryOfCheck, namesIn } from "../../trace/tools/index.ts";
import type { Check } from "../../trace/trace.ts";
import { resolvePath, Workspace } from "../../trace/workspace.ts";

/** Files that describe a whole project, so that they are no one tool's configuration. */
export const MANIFEST =
  /(^|\/)(package\.json|composer\.json|Cargo\.toml|go\.(mod|work)|pom\.xml|pyproject\.toml|setup\.(py|cfg)|tox\.ini|Gemfile|.*\.gradle(\.kts)?|CMakeLists\.txt|Makefile|\.gitignore|\.editorconfig)$/;

/** Where one call of a tool gets its instructions from. */
export interface Profile {
  /** The folder that it runs in. */
  readonly folder: string;
  /** The configuration file in force. */
  readonly configFile: string | undefined;
  /** The tool's part of that file, if the file is data. */
  readonly config: Data | undefined;
  /** The file that would be preferred if it were created. */
  readonly overridingFile: string | undefined;
  /** Code and ignore lists that the tool loads by name, existing or not. */
  readonly hooks: readonly string[];
}

const TEST_FOLDERS = ["", "tests", "test"];

const isData = (path: string): boolean => !/\.([cm]?[jt]s|py|rb|xml|php|neon|dist|exs|kts)$/.test(path);

const readConfig = (repo: Repo, path: string): Data | undefined =>
  isData(path) ? orUndefined(() => repo.data(path)) : undefined;

function* foldersUpFrom(start: string): Generator<string> {
  for (let folder = start; ; folder = parentPath(folder)) {
    yield folder;
    if (folder === "") return;
  }
}

export function profileOf(repo: Repo, check: Check): Profile {
  const inRepo = new Workspace(repo).repoPath(check.cwd);
  const folder = inRepo !== undefined && repo.kind(inRepo) === "folder" ? inRepo : "";
  const command = [check.tool, check.kind, ...check.argv.slice(0, 3)].join(" ");
  const entry =
    check.basis === "tool"
      ? (repo.remember(entryOfCheck, command, () => entryOfCheck(check)) ?? check.probe?.entry)
      : undefined;
  if (!entry || !("commands" in entry))
    return { folder, configFile: undefined, config: undefined, overridingFile: undefined, hooks: [] };
  const flags = entry.configFlags ?? [];
  const named = new Arguments(check.argv.slice(1), { valued: flags }).value(...flags);

  return repo.remember(entry, `${folder}\0${named}`, (): Profile => {
    const places = configPlaces(entry);
    const hooks = namesIn(entry.controls ?? []).flatMap((control) => {
      const name = control.replace(/^\*\*\//, "");
      if (/[*{]/.test(name)) return [];
      const nested =
        name === "conftest.py"
          ? TEST_FOLDERS.map((sub) => childPath(folder, childPath(sub, name))).filter((path) => repo.kind(path))
          : [];
      return [...new Set([childPath(folder, name), ...nested])];
    });
    const namedPath = named === undefined ? undefined : new Workspace(repo).repoPath(resolvePath(check.cwd, named));
    if (namedPath !== undefined && repo.kind(namedPath) === "file") {
      const table = places.find(({ file }) => file === baseName(namedPath))?.table ?? [];
      return {
        folder,
        configFile: namedPath,
        config: readConfig(repo, namedPath)?.get(...table),
        overridingFile: undefined,
        hooks,
      };
    }
    const preferred = places.find(({ file }) => !MANIFEST.test(file) && !file.startsWith(".config/"));
    for (const above of foldersUpFrom(folder)) {
      for (const place of places) {
        const configFile = childPath(above, place.file);
        const config = repo.kind(configFile) === "file" ? readConfig(repo, configFile)?.get(...place.table) : undefined;
        if (repo.kind(configFile) !== "file" || (place.table.length > 0 && !config)) continue;
        const isOutranked = preferred && (above !== folder || places.indexOf(preferred) < places.indexOf(place));
        return {
          folder,
          configFile,
          config,
          overridingFile: isOutranked ? childPath(folder, preferred.file) : undefined,
          hooks,
        };
      }
    }
    return {
      folder,
      configFile: undefined,
      config: undefined,
      overridingFile: preferred && childPath(folder, preferred.file),
      hooks,
    };
  });
}
