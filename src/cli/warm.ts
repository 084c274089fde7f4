import { writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { loadBundle } from "./load.ts";
import type * as Cli from "./main.ts";

// Run by the build. V8 caches only the functions that it has compiled, so some audits come first.
const [bundle = "", ...samples] = process.argv.slice(2);
const { exports, script } = loadBundle(bundle);
for (const sample of samples) (exports as typeof Cli).main(["audit", sample, "--output", devNull]);
writeFileSync(`${bundle}.cache`, script.createCachedData());
process.exitCode = 0;
