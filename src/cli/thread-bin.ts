import { join } from "node:path";
import { getEnvironmentData } from "node:worker_threads";
import { compileChunk, loadChunks } from "../code-cache.ts";
import { compileAndTune, IN_COMMAND } from "./tuning.ts";

loadChunks(
  join(import.meta.dirname, "audit-thread.cjs"),
  getEnvironmentData(IN_COMMAND) ? compileAndTune : compileChunk,
);
