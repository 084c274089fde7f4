import { InputError } from "../repo/errors.ts";

export type Ecosystem = "npm" | "pypi";

export interface Package {
  readonly ecosystem: Ecosystem;
  /** In the one spelling that its registry knows. */
  readonly name: string;
}

const NAMES: Record<Ecosystem, RegExp> = { npm: /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/, pypi: /^[a-z\d][\w.-]*$/i };

/** PEP 503 folds case, and every run of `-`, `_` and `.`. */
const packageOf = (ecosystem: Ecosystem, name: string): Package => ({
  ecosystem,
  name: ecosystem === "npm" ? name : name.toLowerCase().replace(/[-_.]+/g, "-"),
});

export const packageText = ({ ecosystem, name }: Package): string => `${ecosystem}:${name}`;

export function parsePackage(text: string): Package {
  const [, ecosystem, name = ""] = /^(\w+):(.*)$/.exec(text) ?? [];
  if ((ecosystem === "npm" || ecosystem === "pypi") && NAMES[ecosystem].test(name)) return packageOf(ecosystem, name);
  throw new InputError(`"${text}" is not a package: write npm:NAME or pypi:NAME, without a version`);
}

const NPM_SUBJECT = /^pkg:npm\/(.+)@([^@]+)$/;
const BUILT = /^(.+?)-(\d[^-]*)-.*\.(?:whl|egg)$/;
const SOURCE_ARCHIVE = /^(.+)-(\d+\.[^-]*)\.(?:tar\.gz|tar\.bz2|zip)$/;

/** The package and version in an npm package URL, or in the name of a Python distribution's file. */
export function releaseNamedBy(text: string): (Package & { version: string }) | undefined {
  const npm = NPM_SUBJECT.exec(text.replace("/%40", "/@"));
  const [, name, version = ""] = npm ?? BUILT.exec(text) ?? SOURCE_ARCHIVE.exec(text) ?? [];
  return name === undefined ? undefined : { ...packageOf(npm ? "npm" : "pypi", name), version };
}
