import type { Readers } from "../../call.ts";
import { traceCargoMake } from "./cargo-make.ts";
import { traceCargo } from "./cargo.ts";
import { traceComposer } from "./composer.ts";
import { traceJust } from "./just/index.ts";
import { traceMake } from "./make/index.ts";
import { traceMise } from "./mise/index.ts";
import { traceTask } from "./taskfile/index.ts";

export const taskReaders: Readers = {
  make: traceMake,
  gmake: traceMake,
  "mingw32-make": traceMake,
  just: traceJust,
  task: traceTask,
  "go-task": traceTask,
  mise: traceMise,
  composer: traceComposer,
  "composer.phar": traceComposer,
  cargo: traceCargo,
  makers: traceCargoMake,
};
