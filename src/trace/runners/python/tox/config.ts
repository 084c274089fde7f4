import type { Location } from "../../../../repo/source.ts";

/** One entry of a setting, before substitution: a command, a variable, a name. */
export interface Line {
  readonly text: string;
  readonly at: Location;
}

export const CORE = "tox";
export const BASE = "testenv";
export const envSection = (name: string): string => `${BASE}:${name}`;

/** A tox configuration in any of its formats. Sections go by their INI names, and keys by their newest spelling. */
export interface ToxConfig {
  /** The environments that have a section of their own. */
  readonly sections: ReadonlySet<string>;
  /** A setting's entries for an environment with these factors. Undefined if it is unset or no entry applies. */
  lines(section: string, key: string, factors: ReadonlySet<string>): Line[] | undefined;
  /** Where the setting is written, whether or not any entry applies. */
  placeOf(section: string, key: string): Location | undefined;
}
