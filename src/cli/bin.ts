import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { loadBundle } from "../code-cache.ts";
import type * as Cli from "./main.ts";

const { main } = loadBundle(join(__dirname, "cli.cjs")) as typeof Cli;
// Most audits end before optimised code pays for its compilation, which otherwise takes a third of their processor
// time. Later versions of V8 lack this flag. It is set after loading, since a code cache is tied to the flags.
if (process.versions.v8.startsWith("11.3.")) setFlagsFromString("--interrupt-budget=1000000");
void main(process.argv.slice(2));
