import { NOT_SOURCE } from "../audit/boundary/scope.ts";
import { isOn, type Setting } from "../audit/boundary/settings.ts";
import { code, listOf } from "../audit/wording.ts";
import type { Repo } from "../repo/repo.ts";
import type { Location } from "../repo/source.ts";

/** How one setting has moved. `at` is in the head unless the setting is gone. */
export interface Shift {
  readonly isWeaker: boolean;
  readonly text: string;
  readonly at: Location;
  readonly isGone: boolean;
}

/** Lists that add to a tool's defaults, so that without them it checks less. Without any other list it checks all. */
const ADDITIVE = /(^|\.)((extend-)?select|enable[\w-]*|extends|dir|deny)$/;
const LEVELS = ["off", "basic", "standard", "strict", "max"];

/** One regular expression of alternatives and a list of paths are the same exclusion. */
const itemsOf = (values: readonly string[]): string[] =>
  values
    .flatMap((value) => value.split("|"))
    .map((item) =>
      item
        .replace(/\(\?x\)|[\\^$()]|^\s*\.\/|\s+#.*/g, "")
        .replace(/\/(\.\*|\*\*?)?$/, "")
        .trim(),
    )
    .filter(Boolean);

/** `extend-ignore` and `lint.ignore` add up to one list. */
const groupName = ({ name, bearing }: Setting): string =>
  bearing === "excludes" || bearing === "selects"
    ? name.replace(/^lint\.|extend-/g, "")
    : name.replace(/^compiler-options\./, "");

function byName(settings: readonly Setting[]): Map<string, Setting> {
  const merged = new Map<string, Setting>();
  for (const setting of settings) {
    const name = groupName(setting);
    const isList = setting.bearing === "excludes" || setting.bearing === "selects";
    merged.set(
      name,
      isList ? { ...setting, values: [...(merged.get(name)?.values ?? []), ...itemsOf(setting.values)] } : setting,
    );
  }
  return merged;
}

/** An override for a module that the repository does not have is about a dependency's code. */
function isAboutOwnCode({ name }: Setting, repo: Repo): boolean {
  const [, modules] = /^overrides\.(.*)\.[^.]+$/.exec(name) ?? [];
  const isOwn = (module: string): boolean =>
    module.includes("/") ||
    module.startsWith("*") ||
    ["", "src/"].some((root) => ["", ".py"].some((ending) => repo.kind(root + (module.split(".")[0] ?? "") + ending)));
  return modules === undefined || modules.split("+").some(isOwn);
}

const isCovered = (item: string, by: readonly string[]): boolean =>
  by.some(
    (other) =>
      other === item || /^all$/i.test(other) || item.startsWith(/^[A-Z]+\d*$/.test(other) ? other : `${other}/`),
  );

function compareLists(
  name: string,
  before: Setting | undefined,
  after: Setting | undefined,
  exists: (item: string) => boolean,
): Omit<Shift, "at" | "isGone">[] {
  const [old, now] = [before?.values ?? [], after?.values ?? []];
  const gained = now.filter((item) => !isCovered(item, old) && !NOT_SOURCE.test(item));
  const lost = old.filter((item) => !isCovered(item, now) && !NOT_SOURCE.test(item) && exists(item));
  const shift = (isWeaker: boolean, verb: string, items: readonly string[]) =>
    items.length > 0 ? [{ isWeaker, text: `${code(name)} ${verb} ${listOf(items.map(code))}` }] : [];
  if ((after ?? before)?.bearing === "excludes") {
    // An entry for a path that has gone, beside a new one, is a rename.
    const renames = old.filter((item) => !now.includes(item) && !exists(item)).length;
    return [...shift(true, "gains", gained.length > renames ? gained : []), ...shift(false, "loses", lost)];
  }
  if (/level$|mode$/.test(name)) {
    const [from, to] = [old, now].map(([level = ""]) =>
      /^\d+$/.test(level) ? Number(level) - 100 : LEVELS.includes(level) ? LEVELS.indexOf(level) : NaN,
    );
    return from !== undefined && to !== undefined && Math.abs(from - to) > 0
      ? [{ isWeaker: to < from, text: `${code(name)} goes from ${old.join()} to ${now.join()}` }]
      : [];
  }
  if (!ADDITIVE.test(name) && (!before || !after)) return after ? shift(true, "now limits it to", now) : [];
  return [
    ...shift(true, "loses", name.endsWith("extends") && gained.length > 0 ? [] : lost),
    ...shift(false, "gains", gained),
  ];
}

function compareOne(
  name: string,
  before: Setting | undefined,
  after: Setting | undefined,
  exists: (item: string) => boolean,
): Omit<Shift, "at" | "isGone">[] {
  const bearing = (after ?? before)?.bearing;
  if (bearing === "excludes" || bearing === "selects") return compareLists(name, before, after, exists);
  if (bearing === "minimum" || bearing === "maximum") {
    const [from = 0, to = 0] = [before, after].map((setting) =>
      setting ? Number(setting.values[0]) : bearing === "minimum" ? 0 : Infinity,
    );
    const text = after
      ? `${code(name)} ${before ? `goes from ${from} to` : "is set to"} ${to}`
      : `${code(name)} is removed`;
    return Math.abs(from - to) > 0 ? [{ isWeaker: bearing === "minimum" ? to < from : to > from, text }] : [];
  }
  // A switch that is not written has a default that is not known: a new one moves away from it, and a removed one back.
  const wasOn = before ? isOn(before) : after !== undefined && !isOn(after);
  const isNowOn = after ? isOn(after) : !wasOn;
  if (wasOn === isNowOn || (bearing === "leniency" && !(before && isOn(before)) && !(after && isOn(after)))) return [];
  return [
    {
      isWeaker: isNowOn === (bearing === "leniency"),
      text: `${code(name)} is ${after ? `turned ${isNowOn ? "on" : "off"}` : "removed"}`,
    },
  ];
}

/** What has moved between the settings of two calls of a tool. */
export function compareSettings(before: readonly Setting[], after: readonly Setting[], head: Repo): Shift[] {
  const [old, now] = [byName(before), byName(after)];
  const exists = (item: string): boolean =>
    !/^[\w./-]+\/[\w.-]+$|^[\w-]+\.\w{1,3}$/.test(item) || item.includes("..") || head.kind(item) !== undefined;
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((name) => {
    const setting = now.get(name) ?? old.get(name);
    if (!setting || !isAboutOwnCode(setting, head)) return [];
    return compareOne(name.replaceAll("․", "."), old.get(name), now.get(name), exists).map((shift) => ({
      ...shift,
      at: setting.at,
      isGone: !now.has(name),
    }));
  });
}
