import { readdirSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./cli.ts";

/** The folders of tests/cases, each of which holds a broken and a fixed repository. */
export const TWINS = readdirSync(join(PROJECT, "tests", "cases"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);
