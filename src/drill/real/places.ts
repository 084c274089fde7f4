import { append } from "../../collections.ts";
import { baseName, childPath, parentPath } from "../../repo/tree.ts";
import type { Entry } from "../../sandbox/index.ts";
import type { Check } from "../../trace/trace.ts";
import type { Bench } from "../bench/index.ts";
import { type Defect, type Language, recipeFor } from "./defects.ts";

/** One file to plant in, which stands for its folder. */
export interface Plant {
  readonly folder: string;
  readonly path: string;
  readonly defects: readonly Defect[];
}

const SCRIPT_TEST = /[._-](test|spec)\.\w+$|(^|\/)(__tests__\/|tests?\/[^/]+$)/;

const LANGUAGES: Record<Language, { source: RegExp; test: RegExp; testText: RegExp; manifest: string }> = {
  python: {
    source: /\.py$/,
    test: /(^|\/)test[^/]*\.py$|_test\.py$/,
    testText: /\bdef test/,
    manifest: "pyproject.toml",
  },
  javascript: { source: /\.[cm]?jsx?$/, test: SCRIPT_TEST, testText: /\b(it|test)\b[.(]/, manifest: "package.json" },
  typescript: {
    source: /(?<!\.d)\.[cm]?tsx?$/,
    test: SCRIPT_TEST,
    testText: /\b(it|test)\b[.(]/,
    manifest: "package.json",
  },
  go: { source: /\.go$/, test: /_test\.go$/, testText: /\*testing\.T\b/, manifest: "go.mod" },
  // Only the root of a crate or of a test is sure to be compiled.
  rust: {
    source: /(^|\/)(src\/(lib|main)|tests\/[^/]+(\/main)?)\.rs$/,
    test: /\.rs$/,
    testText: /^/,
    manifest: "Cargo.toml",
  },
};

/** Folders that a project's checks are not expected to cover. */
const ASIDE =
  /(^|\/)(\.[^/]+|_*(fixtures?|snapshots?|mocks?|generated|vendor|vendored)_*|testdata|third[_-]party|examples?|samples?|demos?|docs?|website|bench(es|marks?)?|fuzz|dist|build|target|templates?|migrations)\//;
const TOOLING =
  /(^|\/)(scripts?|tools?|ci|hack|bin|dev)\/|(^|\/)(setup|conftest|noxfile|tasks|build)\.\w+$|[.-](config|conf|min)\.\w+$|(^|\/)\./;
const TEST_FOLDER = /^(tests?|specs?|__tests__|e2e|testing)$/;

/** A file that opts out, or is built only on some systems, says nothing of its folder. */
const EXEMPT =
  /@generated|DO NOT EDIT|@ts-nocheck|eslint-disable\s*\*\/|mypy: ignore-errors|^# type: ignore|(ruff|flake8): noqa|fmt: off|pylint: skip-file|^\/\/go:build|^#!\[cfg\(|^pytestmark|^pytest\.(importorskip|skip)|\.only\(/m;

const isTestFile = (path: string, language: Language): boolean =>
  path.split("/").some((name) => TEST_FOLDER.test(name)) ||
  (language !== "rust" && LANGUAGES[language].test.test(path));

/**
 * The folder that a file stands for: the workspace package that holds it, else its top-level folder. Tests are
 * told apart one level further, as `tests/unit` is from `tests/integration`.
 */
function folderOf(path: string, base: string, isPackage: (folder: string) => boolean): string {
  let owner = parentPath(path);
  while (owner !== base && !isPackage(owner)) owner = parentPath(owner);
  const [first, second] = parentPath(path).slice(owner.length).split("/").filter(Boolean);
  if (first === undefined) return owner;
  if (!TEST_FOLDER.test(first)) return owner === base ? childPath(base, first) : owner;
  return childPath(owner, second === undefined ? first : `${first}/${second}`);
}

/** Where to plant for a check that runs in `base`. Undefined if no defect is known for its tool. */
export function plantsFor({ entries }: Bench, check: Check, base: string): Plant[] | undefined {
  const recipe = recipeFor(check);
  if (!recipe) return undefined;
  const candidates = new Map<string, { entry: Entry; language: Language }[]>();
  for (const entry of entries.values()) {
    const { path, kind } = entry;
    const language = recipe.languages.find((name) => LANGUAGES[name].source.test(path));
    const inside = base === "" ? path : path.startsWith(`${base}/`) ? path.slice(base.length + 1) : undefined;
    if (!language || inside === undefined || kind === "link" || ASIDE.test(inside)) continue;
    const { test, manifest } = LANGUAGES[language];
    if (recipe.inTests ? !test.test(inside) : isTestFile(inside, language) || TOOLING.test(inside)) continue;
    const folder = folderOf(path, base, (each) => entries.has(childPath(each, manifest)));
    append(candidates, folder, { entry, language });
  }
  const rank = ({ entry: { path }, language }: { entry: Entry; language: Language }): number =>
    100 * recipe.languages.indexOf(language) + 2 * path.split("/").length + Number(baseName(path).startsWith("_"));
  return [...candidates]
    .flatMap(([folder, files]) => {
      const chosen = files
        .sort((a, b) => rank(a) - rank(b) || (a.entry.path < b.entry.path ? -1 : 1))
        .find(({ entry, language }) => {
          const text = entry.content.toString();
          return !EXEMPT.test(text) && (!recipe.inTests || LANGUAGES[language].testText.test(text));
        });
      return chosen ? { folder: folder || ".", path: chosen.entry.path, defects: recipe.defects } : [];
    })
    .sort((a, b) => (a.folder < b.folder ? -1 : 1));
}
