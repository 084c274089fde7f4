import type { Readers } from "../../call.ts";
import { traceCibuildwheel } from "./cibuildwheel.ts";
import { tracePipx } from "./isolated-tool.ts";
import { tracePipenv } from "./pipenv.ts";
import { tracePoetry } from "./poetry.ts";
import { traceRye } from "./rye.ts";
import { traceUv, traceUvx } from "./uv.ts";

export const pythonReaders: Readers = {
  cibuildwheel: traceCibuildwheel,
  pipenv: tracePipenv,
  pipx: tracePipx,
  poetry: tracePoetry,
  rye: traceRye,
  uv: traceUv,
  uvx: traceUvx,
};
