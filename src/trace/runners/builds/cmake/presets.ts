import type { Data } from "../../../../repo/data.ts";
import type { Call } from "../../../call.ts";
import { Unknown } from "../../../value.ts";

/** A field of a preset, or of one that it inherits from. https://cmake.org/cmake/help/latest/manual/cmake-presets.7.html */
export function presetField(call: Call, sort: string, name: string, ...keys: readonly string[]): Data | undefined {
  const presets = call.data("CMakePresets.json")?.get(`${sort}Presets`)?.items() ?? [];
  const lineage = new Set([name]);
  for (const each of lineage) {
    const preset = presets.find((candidate) => candidate.get("name")?.text() === each);
    const field = preset?.get(...keys);
    if (field) return field;
    for (const parent of preset?.get("inherits")?.texts() ?? []) lineage.add(parent);
  }
  return undefined;
}

/** The build folder of a configure preset, or of the one that a build or test preset names. */
export function presetFolder(call: Call, sort: string, name: string): string {
  const configure = sort === "configure" ? name : (presetField(call, sort, name, "configurePreset")?.text() ?? "");
  const macros: Record<string, string> = { "${sourceDir}": call.cwd, "${presetName}": configure };
  const written = presetField(call, "configure", configure, "binaryDir")?.text();
  return written?.replace(/\$\w*\{[^}]*\}/g, (macro) => macros[macro] ?? Unknown.input) ?? Unknown.input;
}
