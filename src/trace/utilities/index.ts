import type { Readers } from "../call.ts";
import { fileReaders } from "./files.ts";
import { gitReaders } from "./git.ts";
import { httpReaders } from "./http.ts";
import { launcherReaders } from "./launchers.ts";
import { readPsql } from "./psql.ts";
import { shellReaders } from "./shells.ts";
import { systemReaders } from "./system.ts";
import { readTest } from "./test.ts";
import { textReaders } from "./text.ts";

export const utilityReaders: Readers = {
  ...systemReaders,
  ...fileReaders,
  ...textReaders,
  ...httpReaders,
  ...gitReaders,
  ...launcherReaders,
  ...shellReaders,
  psql: readPsql,
  test: readTest,
  "[": readTest,
};
