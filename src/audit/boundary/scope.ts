import type { Repo } from "../../repo/repo.ts";
import { display } from "../../trace/value.ts";
import { findLine, plainLocation } from "../locations.ts";
import type { Limit } from "../report.ts";
import type { Sighting } from "../sightings.ts";
import { code, listOf } from "../wording.ts";
import type { Profile } from "./profile.ts";
import { isOn, type Setting } from "./settings.ts";

/** Folders that hold nothing of the repository's own, so that leaving them out limits nothing. */
export const NOT_SOURCE =
  /^[*./^]*(node_modules|venv|env|git|tox|nox|dist|build|target|out|coverage|vendor|__pycache__|cache|eggs?|\w*_cache|tmp)[*/.$]*$/;

const ADDS_SKIPS = /mark\.(skip|xfail)|pytest\.skip\(|collect_ignore|pytest_deselected|pytest_ignore_collect/;

const looksLikePath = (value: string): boolean => /[/*]|\.\w+$/.test(value);

function fromSetting(setting: Setting): Limit[] {
  const { name, bearing } = setting;
  const location = plainLocation(setting.at);
  const shown = name.replaceAll("․", ".");
  if (bearing === "strictness" && !isOn(setting))
    return [{ kind: "disabled", detail: `${code(shown)} is off`, location }];
  if (bearing === "leniency" && isOn(setting)) return [{ kind: "disabled", detail: `${code(shown)} is on`, location }];
  const values =
    bearing === "excludes"
      ? setting.values.filter((value) => !NOT_SOURCE.test(value) && !/^(true|false)$/.test(value))
      : [];
  if (values.length === 0) return [];
  const listed = listOf(values.map(code), 8);
  const [, files] = /per-file-ignores\.(.+)/.exec(shown) ?? [];
  if (files !== undefined) return [{ kind: "disabled", detail: `turns off ${listed} for ${code(files)}`, location }];
  if (/skip$|deselect/.test(name)) return [{ kind: "skipped", detail: `skips ${listed}`, location }];
  const isPaths = /exclude|omit|dirs|path/.test(name) || values.some(looksLikePath);
  return [
    { kind: isPaths ? "excluded" : "disabled", detail: `${isPaths ? "leaves out" : "turns off"} ${listed}`, location },
  ];
}

/** cibuildwheel builds some wheels without running its test command on them. */
function untestedWheels(repo: Repo, { check }: Sighting): Limit[] {
  const hop =
    check.kind === "test" && check.chain.some(({ label }) => label.includes("cibuildwheel"))
      ? check.chain.find(({ path }) => path.endsWith(".toml"))
      : undefined;
  const config = hop && repo.data(hop.path);
  const setting = (config?.get("tool", "cibuildwheel") ?? config)?.get("test-skip");
  const selectors = check.env.get("CIBW_TEST_SKIP") ?? setting?.texts().join(" ");
  const at = check.env.has("CIBW_TEST_SKIP") ? check.chain[0] : setting?.at;
  return selectors && at
    ? [
        {
          kind: "skipped",
          detail: `does not run on the wheels that match ${code(display(selectors))}`,
          location: plainLocation(at),
        },
      ]
    : [];
}

function toleratedLegs(sighting: Sighting, siblings: readonly Sighting[]): Limit[] {
  return siblings.flatMap(({ place, check: { fate }, seen }): Limit[] => {
    if (place !== sighting.place || fate.outcome !== "lost" || fate.loss.cause !== "tolerated") return [];
    const legs = seen.map(({ run }) => (run.leg ? `(${display(run.leg)})` : run.trigger.event));
    return [{ kind: "tolerated", detail: `may fail on ${listOf(legs)}`, location: plainLocation(fate.loss.at) }];
  });
}

/** What a check leaves out. `siblings` are the other sightings of its step. */
export function scopeOf(
  repo: Repo,
  sighting: Sighting,
  siblings: readonly Sighting[],
  profile: Profile,
  settings: readonly Setting[],
): Limit[] {
  const skips = profile.hooks.flatMap((path): Limit[] => {
    const location = repo.remember(ADDS_SKIPS, path, () => findLine(repo, path, ADDS_SKIPS));
    return location ? [{ kind: "skipped", detail: `skips the tests that ${code(path)} marks`, location }] : [];
  });
  return [
    ...settings.flatMap(fromSetting),
    ...skips,
    ...untestedWheels(repo, sighting),
    ...toleratedLegs(sighting, siblings),
  ];
}
