import type { Readers } from "../../call.ts";
import { traceBun } from "./bun.ts";
import { traceConcurrently, traceRunAll, traceServerAndTest, traceWireit } from "./combinators.ts";
import { traceDeno } from "./deno.ts";
import { traceDownloadAndRun } from "./exec.ts";
import { traceLerna } from "./lerna.ts";
import { traceCorepack, traceNpm, traceNpx } from "./npm.ts";
import { traceNx, traceNxCloud } from "./nx.ts";
import { tracePnpm } from "./pnpm.ts";
import { traceTurbo } from "./turbo.ts";
import { traceYarn } from "./yarn.ts";

export { runPackageScript } from "./scripts.ts";

export const nodeReaders: Readers = {
  npm: traceNpm,
  npx: traceNpx,
  corepack: traceCorepack,
  pnpm: tracePnpm,
  pnpx: traceDownloadAndRun,
  yarn: traceYarn,
  yarnpkg: traceYarn,
  bun: traceBun,
  bunx: traceDownloadAndRun,
  deno: traceDeno,
  turbo: traceTurbo,
  nx: traceNx,
  "nx-cloud": traceNxCloud,
  lerna: traceLerna,
  "npm-run-all": traceRunAll,
  "npm-run-all2": traceRunAll,
  "run-s": traceRunAll,
  "run-p": traceRunAll,
  concurrently: traceConcurrently,
  conc: traceConcurrently,
  "start-server-and-test": traceServerAndTest,
  "server-test": traceServerAndTest,
  "start-test": traceServerAndTest,
  wireit: traceWireit,
};
