/** A version as tags spell it: semver, PEP 440, or their like with underscores. */
export interface Version {
  /** With dots, and without a `v`. */
  readonly text: string;
  readonly numbers: readonly number[];
  /** The number of a PEP 440 post-release, or -1. */
  readonly post: number;
  /** What makes it a prerelease, in one spelling for all schemes. Empty for a stable release. */
  readonly pre: string;
}

const VERSION = /^v?(\d+(?:[._]\d+)*)([-._]?[a-z\d][-.\w]*?)??(\+.+)?$/i;
const POST_RELEASE = /^[-._]?post[-._]?(\d*)$/;
const STABLE_WORD = /^([-._](stable|final|release|ga))?$/;
/** `7.x` and `8.0.x` mark a line of releases. */
const WILDCARD = /^[._]x\b/;

export function parseVersion(text: string): Version | undefined {
  const [, digits, written = "", build = ""] = VERSION.exec(text) ?? [];
  const suffix = written.toLowerCase();
  if (digits === undefined || WILDCARD.test(suffix)) return undefined;
  const post = POST_RELEASE.exec(suffix)?.[1];
  const isPlain = STABLE_WORD.test(suffix);
  return {
    text: digits.replaceAll("_", ".") + (isPlain ? "" : written) + build,
    numbers: digits.split(/[._]/).map(Number),
    post: post === undefined ? -1 : Number(post),
    // `1.0.0-1` is a prerelease to semver and a post-release to PEP 440. Tags mean the first.
    pre: isPlain || post !== undefined ? "" : suffix.replace(/(a)lpha|(b)eta|[-._]/g, "$1$2"),
  };
}

export const isStable = (version: Version): boolean => version.pre === "";

/** Prereleases of one version are equal here: history orders them. */
export function compareVersions(a: Version, b: Version): number {
  for (let index = 0; index < Math.max(a.numbers.length, b.numbers.length); index++) {
    const difference = (a.numbers[index] ?? 0) - (b.numbers[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return Number(isStable(a)) - Number(isStable(b)) || a.post - b.post;
}

/** Whether `text` spells this version, as `1.2` does `1.2.0`, and `2.0rc1` does `2.0.0-rc.1`. */
export function spells(text: string, version: Version): boolean {
  const other = parseVersion(text);
  return other !== undefined && other.pre === version.pre && compareVersions(other, version) === 0;
}

export const lineOf = ({ numbers }: Version): string => `${numbers[0]}.${numbers[1] ?? 0}`;

/** A prefix ends before the first dotted number that starts a version. A lone number is a version only without one. */
const VERSION_START = /(?:(?<![a-z\d])v[-./]?|(?<![\d.]))(?=\d+[._]\d)|^v?(?=\d+$)/gi;

/** Splits `@scope/name@1.2.3`, `name-v1.2.3`, `sub/v1.2.3` or `rel_1_2_3` into a prefix and a version. */
export function parseTagName(name: string): { prefix: string; version: Version } | undefined {
  for (const { index, 0: marker } of name.matchAll(VERSION_START)) {
    const version = parseVersion(name.slice(index + marker.length));
    const prefix = name.slice(0, index);
    if (/\d[._]\d/.test(prefix)) return undefined;
    if (version) return { prefix, version };
  }
  return undefined;
}
