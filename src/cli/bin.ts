import { join } from "node:path";
import { loadChunks } from "../code-cache.ts";
import type * as Cli from "./main.ts";
import { compileAndTune } from "./tuning.ts";

const { main } = loadChunks(join(import.meta.dirname, "cli.cjs"), compileAndTune) as typeof Cli;
void main(process.argv.slice(2));
