import { writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { loadBundle } from "./load.ts";
import type * as Cli from "./main.ts";

// Run by the build. V8 caches only the functions that it has compiled, so some audits come first.
async function warm([bundle = "", ...samples]: readonly string[]): Promise<void> {
  const { exports, script } = loadBundle(bundle);
  for (const sample of samples) await (exports as typeof Cli).main(["audit", sample, "--output", devNull]);
  writeFileSync(`${bundle}.cache`, script.createCachedData());
  process.exitCode = 0;
}

void warm(process.argv.slice(2));
