import { weaklyMemoised } from "../../collections.ts";
import type { Data } from "../../repo/data.ts";
import type { Location } from "../../repo/source.ts";
import type { Check } from "../../trace/trace.ts";
import { display } from "../../trace/value.ts";

/** How a setting bears on what a check can catch. */
export type Bearing =
  /** Each value is something left out: a path, a test or a rule. */
  | "excludes"
  /** Each value is something taken in. */
  | "selects"
  /** A switch, stricter when on. */
  | "strictness"
  /** A switch, laxer when on. */
  | "leniency"
  /** A number that must be reached. */
  | "minimum"
  /** A number that must not be passed. */
  | "maximum";

export interface Setting {
  /** Lower case, with `-` between words and `.` between tables, so that a flag and its key agree. */
  readonly name: string;
  readonly bearing: Bearing;
  readonly values: readonly string[];
  readonly at: Location;
}

/*
 * Tools name their settings alike, so the names are read for what they say. That covers tools and keys which no table
 * lists, at the price of missing an oddly named one.
 */
const BEARINGS: readonly (readonly [RegExp, Bearing])[] = [
  [
    /^(fail-under|cov-fail-under|min(imum)?-(coverage|score|msi)|fail-under-\w+)$|(coverage-threshold|thresholds)\..*(lines|branches|functions|statements)$/,
    "minimum",
  ],
  [/(^|\.)max-(warnings|complexity|failures-allowed)$/, "maximum"],
  [
    /(^|\.)(ignore-(errors|missing-imports|without-code)|skip-lib-check|allow-(untyped|any|redefinition|unreachable|unused)[\w-]*|implicit-optional|pass-with-no-tests|no-strict[\w-]*|no-check|suppress[\w-]+|no-warn-[\w-]+)$/,
    "leniency",
  ],
  [
    /(^|\.)(extend-)?(per-file-ignores|exclude[sd]?(-(paths?|dirs?|files|patterns?|rules|tags?|group|lines|also))?|ignores?(-(paths?|patterns?|glob|words-list))?|omit|skip(s|-dirs|-files)?|deselect|disabled?(-error-code|-rules)?|norecursedirs|test-skip|test-path-ignore-patterns|except)(\.|$)/,
    "excludes",
  ],
  [
    /(^|\.)((extend-)?select|enable(-error-code)?|testpaths|include|test-match|extends|dir|type-checking-mode|level)$/,
    "selects",
  ],
  [
    /(^|\.)((xfail-)?strict[\w-]*|disallow-[\w-]+|warn-[\w-]+|check-untyped-defs|report-[\w-]+|no-(implicit|unused|unchecked|fallthrough)-[\w-]+|exact-optional-property-types|enabled|all-(targets|features|files)|workspace|race|doctest-modules)$|(^|\.)rules\.[^.]+$/,
    "strictness",
  ],
];

/** Tables whose `ignore` and `exclude` are about how a tool works, and not about what it accepts. */
const NOT_ABOUT_SCOPE = /(^|\.)(isort|format|output|cache|build|targets)\./;

const normalName = (name: string): string =>
  name
    .replace(/^-+/, "")
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, "-")
    .toLowerCase();

const bearingOf = (name: string): Bearing | undefined =>
  NOT_ABOUT_SCOPE.test(name) ? undefined : BEARINGS.find(([pattern]) => pattern.test(name))?.[1];

const splitValues = (text: string): string[] =>
  text
    .replace(/(^|\s)#.*/g, "")
    .split(/[,\n]/)
    .map((value) => value.trim())
    .filter(Boolean);

const MAX_DEPTH = 6;

function fromData(data: Data, name: string, depth = 0): Setting[] {
  if (depth > MAX_DEPTH) return [];
  if (data.isMap) {
    // An override applies to the modules or files that it names, which become part of each setting's name.
    const target = (data.get("module") ?? (name.endsWith("overrides") ? data.get("files") : undefined))
      ?.texts()
      .join("+");
    const prefix = [name, target]
      .filter(Boolean)
      .map((part) => `${part}.`)
      .join("");
    return data
      .entries()
      .flatMap(([key, item]) =>
        fromData(
          item,
          prefix + (/^\w[\w-]*$/.test(key) && !name.endsWith("rules") ? normalName(key) : key.replaceAll(".", "․")),
          depth + 1,
        ),
      );
  }
  if (name.endsWith("addopts")) return fromFlags(data.texts().join(" ").split(/\s+/), data.at);
  const bearing = bearingOf(name);
  const own = bearing ? [{ name, bearing, values: data.texts().flatMap(splitValues), at: data.at }] : [];
  return data.isList && bearing !== "strictness"
    ? [...own, ...data.items().flatMap((item) => (item.isMap ? fromData(item, name, depth + 1) : []))]
    : own;
}

function fromFlags(args: readonly string[], at: Location): Setting[] {
  return args.flatMap((arg, index): Setting[] => {
    const [flag = "", attached] = arg.split(/=(.*)/s);
    const next = args[index + 1];
    const value = attached ?? (next === undefined || next.startsWith("-") ? undefined : next);
    if ((flag === "-k" || flag === "-m") && value?.includes("not "))
      return [{ name: "deselect", bearing: "excludes", values: [`${flag} ${display(value)}`], at }];
    if (flag === "-A" && value) return [{ name: "allow", bearing: "excludes", values: [value], at }];
    if ((flag === "-D" || flag === "--deny") && value)
      return [{ name: "deny", bearing: "selects", values: [value], at }];
    const name = normalName(flag);
    const bearing = flag.startsWith("--") ? bearingOf(name) : undefined;
    if (!bearing) return [];
    const isSwitch = bearing === "strictness" || bearing === "leniency";
    return [{ name, bearing, values: isSwitch ? [attached ?? "true"] : splitValues(display(value ?? "")), at }];
  });
}

const fromConfig = weaklyMemoised((config: Data) => fromData(config, ""));

/** The settings, from a tool's configuration and then its flags, that bear on what it can catch. */
export function settingsOf(check: Check, config: Data | undefined): Setting[] {
  const at = check.chain.at(-1);
  return [
    ...(config ? fromConfig(config) : []),
    ...(at && check.basis === "tool" ? fromFlags(check.argv.slice(1), at) : []),
  ];
}

export const isOn = ({ values: [value = ""] }: Setting): boolean =>
  !/^(false|off|none|0|no|warn(ing)?|information|)$/i.test(value);
