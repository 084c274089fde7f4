import type { Readers } from "../../call.ts";
import { traceMake } from "./make/index.ts";

export const taskReaders: Readers = {
  make: traceMake,
  gmake: traceMake,
  "mingw32-make": traceMake,
};
