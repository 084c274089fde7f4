import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Script } from "node:vm";
import { compileChunk, loadChunks } from "../code-cache.ts";
import type * as Cli from "./main.ts";

/**
 * Most audits end before optimised code pays for its compilation, which otherwise takes a third of their processor
 * time. A code cache is tied to the flags, so each is read under the default value.
 */
function compileAndOptimiseLate(path: string): Script {
  setFlagsFromString("--interrupt-budget=67584");
  const script = compileChunk(path);
  setFlagsFromString("--interrupt-budget=1000000");
  return script;
}

// Later versions of V8 lack that flag.
const compile = process.versions.v8.startsWith("11.3.") ? compileAndOptimiseLate : compileChunk;
const { main } = loadChunks(join(import.meta.dirname, "cli.cjs"), compile) as typeof Cli;
void main(process.argv.slice(2));
