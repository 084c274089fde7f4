import type { Readers } from "../../call.ts";
import defer * as bun from "./bun.ts";
import defer * as combinators from "./combinators.ts";
import defer * as deno from "./deno.ts";
import defer * as exec from "./exec.ts";
import defer * as lerna from "./lerna.ts";
import defer * as npm from "./npm.ts";
import defer * as nx from "./nx.ts";
import defer * as pnpm from "./pnpm.ts";
import defer * as turbo from "./turbo.ts";
import defer * as yarn from "./yarn.ts";

export const nodeReaders: Readers = {
  npm: (call) => npm.traceNpm(call),
  npx: (call) => npm.traceNpx(call),
  corepack: (call) => npm.traceCorepack(call),
  pnpm: (call) => pnpm.tracePnpm(call),
  pnpx: (call) => exec.traceDownloadAndRun(call),
  yarn: (call) => yarn.traceYarn(call),
  yarnpkg: (call) => yarn.traceYarn(call),
  bun: (call) => bun.traceBun(call),
  bunx: (call) => exec.traceDownloadAndRun(call),
  deno: (call) => deno.traceDeno(call),
  turbo: (call) => turbo.traceTurbo(call),
  nx: (call) => nx.traceNx(call),
  "nx-cloud": (call) => nx.traceNxCloud(call),
  lerna: (call) => lerna.traceLerna(call),
  "npm-run-all": (call) => combinators.traceRunAll(call),
  "npm-run-all2": (call) => combinators.traceRunAll(call),
  "run-s": (call) => combinators.traceRunAll(call),
  "run-p": (call) => combinators.traceRunAll(call),
  concurrently: (call) => combinators.traceConcurrently(call),
  conc: (call) => combinators.traceConcurrently(call),
  "start-server-and-test": (call) => combinators.traceServerAndTest(call),
  "server-test": (call) => combinators.traceServerAndTest(call),
  "start-test": (call) => combinators.traceServerAndTest(call),
  wireit: (call) => combinators.traceWireit(call),
};
