import { posix } from "node:path";
import type { Data } from "../../../repo/data.ts";
import { orUndefined } from "../../../repo/repo.ts";
import { childPath, parentPath } from "../../../repo/tree.ts";
import type { Call } from "../../call.ts";
import { findMonorepo, type Package, packageIn } from "./packages.ts";

export interface Project {
  readonly name: string;
  /** From the workspace's root. */
  readonly root: string;
  readonly tags: readonly string[];
  /** `project.json`, then the `nx` field of `package.json`. */
  readonly configs: readonly Data[];
  readonly package: Package | undefined;
}

/** Every folder with a `project.json`, and every workspace package. The call's folder is the workspace's root. */
export function findProjects(call: Call): Project[] {
  const base = call.repoPath() ?? "";
  return call.repo.remember(findProjects, `${call.cwd}\0${base}`, () => {
    const declared = call.repo
      .glob(childPath(base, "**/project.json"))
      .map((path) => posix.relative(`/${base}`, `/${parentPath(path)}`));
    const members = findMonorepo(call)?.members.map(({ folder }) => posix.relative(call.cwd, folder)) ?? [];
    const own = call.data("package.json")?.get("nx") ? [""] : [];
    return [...new Set([...declared, ...members, ...own])].map((folder): Project => {
      const root = folder || ".";
      const owner = orUndefined(() => packageIn(call, root));
      const configs = [orUndefined(() => call.data(`${root}/project.json`)), owner?.manifest.get("nx")].flatMap(
        (config) => config ?? [],
      );
      const name =
        configs.flatMap((config) => config.get("name")?.text() ?? [])[0] ?? owner?.name ?? posix.basename(root);
      return {
        name,
        root,
        tags: configs.flatMap((config) => config.get("tags")?.texts() ?? []),
        configs,
        package: owner,
      };
    });
  });
}

/** What each of Nx's own executors comes down to, by its name without the scope. */
const EXECUTORS = new Map(
  Object.entries({
    "jest:jest": "jest",
    "vite:test": "vitest run",
    "vitest:test": "vitest run",
    "vite:build": "vite build",
    "eslint:lint": "eslint .",
    "linter:eslint": "eslint .",
    "builder:lint": "eslint .",
    "js:tsc": "tsc",
    "js:swc": "tsc",
    "esbuild:esbuild": "esbuild",
    "rollup:rollup": "rollup",
    "webpack:webpack": "webpack",
    "next:build": "next build",
    "cypress:cypress": "cypress run",
    "playwright:playwright": "playwright test",
    "angular:package": "ng build",
    "angular:ng-packagr-lite": "ng build",
    "build-angular:browser": "ng build",
    "build-angular:application": "ng build",
    "build-angular:karma": "ng test",
    "build:application": "ng build",
    "js:release-publish": "npm publish",
  }),
);

export const commandOfExecutor = (executor: string): string | undefined =>
  EXECUTORS.get(/^@(?:nx|nrwl|angular[\w-]*)\/(.*)$/.exec(executor)?.[1] ?? "");

/** A plugin gives a target to each project that has its tool's configuration file. */
const INFERRED: readonly (readonly [plugin: string, option: string, target: string, file: RegExp, command: string])[] =
  [
    ["@nx/jest", "targetName", "test", /^jest\.config\./, "jest"],
    ["@nx/vite", "testTargetName", "test", /^vite(st)?\.config\./, "vitest run"],
    ["@nx/vite", "buildTargetName", "build", /^vite\.config\./, "vite build"],
    ["@nx/eslint", "targetName", "lint", /^(eslint\.config\.|\.eslintrc|package\.json|project\.json)/, "eslint ."],
    ["@nx/playwright", "targetName", "e2e", /^playwright\.config\./, "playwright test"],
    ["@nx/cypress", "targetName", "e2e", /^cypress\.config\./, "cypress run"],
    ["@nx/next", "buildTargetName", "build", /^next\.config\./, "next build"],
    ["@nx/webpack", "buildTargetName", "build", /^webpack\.config\./, "webpack"],
    ["@nx/js/typescript", "typecheck.targetName", "typecheck", /^tsconfig\.json$/, "tsc --build"],
    ["@nx/js/typescript", "build.targetName", "build", /^tsconfig\.lib\.json$/, "tsc --build tsconfig.lib.json"],
  ];

export function inferredTarget(
  call: Call,
  project: Project,
  target: string,
): { command: string; plugin: Data } | undefined {
  const files = (): readonly string[] => call.repo.tree.list(call.repoPath(project.root) ?? "");
  for (const plugin of call.data("nx.json")?.get("plugins")?.items() ?? []) {
    const match = INFERRED.find(
      ([name, option, usual, file]) =>
        (plugin.get("plugin") ?? plugin).text()?.startsWith(name) &&
        (plugin.get("options", ...option.split("."))?.text() ?? usual) === target &&
        files().some((entry) => file.test(entry)),
    );
    if (match) return { command: match[4], plugin };
  }
  return undefined;
}
