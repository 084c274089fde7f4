import { join } from "node:path";
import { loadBundle } from "./load.ts";
import type * as Cli from "./main.ts";

const { main } = loadBundle(join(__dirname, "cli.cjs")).exports as typeof Cli;
void main(process.argv.slice(2));
