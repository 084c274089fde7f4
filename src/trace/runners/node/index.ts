import type { Readers } from "../../call.ts";
import { traceBun } from "./bun.ts";
import { traceDownloadAndRun } from "./exec.ts";
import { traceCorepack, traceNpm, traceNpx } from "./npm.ts";
import { tracePnpm } from "./pnpm.ts";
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
};
