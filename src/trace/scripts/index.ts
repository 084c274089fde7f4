import type { Readers } from "../call.ts";
import { readNode } from "./javascript/command.ts";
import { readPerl } from "./perl.ts";
import { readPhp } from "./php.ts";
import { readPython } from "./python/command.ts";
import { readRuby } from "./ruby/command.ts";

export const scriptReaders: Readers = {
  python: readPython,
  py: readPython,
  pypy: readPython,
  node: readNode,
  nodejs: readNode,
  tsx: readNode,
  "ts-node": readNode,
  "ts-node-esm": readNode,
  "vite-node": readNode,
  "babel-node": readNode,
  esno: readNode,
  jiti: readNode,
  zx: readNode,
  ruby: readRuby,
  jruby: readRuby,
  php: readPhp,
  perl: readPerl,
};
