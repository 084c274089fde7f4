import type { Readers } from "../call.ts";
import { readNode } from "./javascript/command.ts";
import { readGithubScript } from "./javascript/script.ts";
import { readPerl } from "./perl/command.ts";
import { readPhp } from "./php.ts";
import { readPython } from "./python/command.ts";
import { readInvoke } from "./python/invoke.ts";
import { readNox } from "./python/nox.ts";
import { readRuby } from "./ruby/command.ts";
import { readRails, readRake } from "./ruby/rake/index.ts";

export const scriptReaders: Readers = {
  python: readPython,
  py: readPython,
  pypy: readPython,
  nox: readNox,
  invoke: readInvoke,
  inv: readInvoke,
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
  "github-script": readGithubScript,
  ruby: readRuby,
  jruby: readRuby,
  rake: readRake,
  rails: readRails,
  php: readPhp,
  perl: readPerl,
};
