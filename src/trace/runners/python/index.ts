import type { Readers } from "../../call.ts";
import { taskReaders } from "../tasks/index.ts";
import { traceCibuildwheel } from "./cibuildwheel.ts";
import { traceHatch } from "./hatch.ts";
import { tracePipx } from "./isolated-tool.ts";
import { tracePdm } from "./pdm.ts";
import { tracePipenv } from "./pipenv.ts";
import { tracePoe } from "./poe.ts";
import { tracePoetry } from "./poetry.ts";
import { tracePreCommit } from "./pre-commit/index.ts";
import { traceRye } from "./rye.ts";
import { traceTaskipy } from "./taskipy.ts";
import { traceTox } from "./tox/index.ts";
import { traceUv, traceUvx } from "./uv.ts";

export const pythonReaders: Readers = {
  cibuildwheel: traceCibuildwheel,
  hatch: traceHatch,
  pdm: tracePdm,
  pipenv: tracePipenv,
  pipx: tracePipx,
  poe: tracePoe,
  poethepoet: tracePoe,
  poetry: tracePoetry,
  "pre-commit": tracePreCommit,
  pre_commit: tracePreCommit,
  prek: tracePreCommit,
  rye: traceRye,
  // taskipy and Task install programs of the same name.
  task: (call) => traceTaskipy(call) ?? taskReaders.task?.(call),
  tox: traceTox,
  uv: traceUv,
  uvx: traceUvx,
};
