import { posix } from "node:path";
import { orUndefined } from "../../../repo/repo.ts";
import type { Call } from "../../call.ts";

/** Where a project's own packages lie once it is installed for development. */
const SOURCE_FOLDERS = [".", "src", "lib", "python"];

/** The folders in which an import is looked for, after the script's own. */
export function importRoots(call: Call): string[] {
  const project = call.findUp("pyproject.toml", "setup.py", "setup.cfg");
  const homes = new Set([call.cwd, project === undefined ? call.cwd : posix.dirname(project)]);
  const listed = (call.env.get("PYTHONPATH") ?? "").split(":").filter(Boolean);
  return [
    ...listed.map((folder) => call.resolve(folder)),
    ...[...homes].flatMap((home) => SOURCE_FOLDERS.map((folder) => posix.join(home, folder))),
  ];
}

/** The absolute path of a dotted module's file; for a package, of `packageFile` in it. */
export function findModule(
  call: Call,
  roots: readonly string[],
  name: string,
  packageFile = "__init__.py",
): string | undefined {
  const stem = name.replaceAll(".", "/");
  return roots
    .flatMap((root) => [posix.join(root, stem, packageFile), posix.join(root, `${stem}.py`)])
    .find((path) => call.kind(path) === "file");
}

/** A package of the repository that lies in a project folder of its own, as in a monorepo. */
export function findMemberModule(call: Call, name: string): string | undefined {
  const { repo } = call;
  const projects = repo.remember(findMemberModule, "", () =>
    ["*", "{packages,libs,lib,python,src,plugins}/*"].flatMap((folder) => repo.glob(`${folder}/pyproject.toml`)),
  );
  const top = posix.join(call.cwd, posix.relative(call.repoPath() ?? "", ""));
  const homes = projects.map((path) => posix.join(top, posix.dirname(path)));
  return findModule(
    call,
    homes.flatMap((home) => [home, `${home}/src`]),
    name,
  );
}

/** Whether this is the import name of the project itself, which may be compiled and have no Python file. */
export function isProjectName(call: Call, name: string): boolean {
  const path = call.findUp("pyproject.toml");
  const project = path === undefined ? undefined : orUndefined(() => call.data(path));
  const declared = project?.get("project", "name") ?? project?.get("tool", "poetry", "name");
  return declared?.text()?.toLowerCase().replaceAll("-", "_") === name.toLowerCase();
}
