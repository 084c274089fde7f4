import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

type Factory = (
  exports: object,
  require: NodeJS.Require,
  module: { exports: object },
  filename: string,
  folder: string,
) => void;

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** Compiles a CommonJS bundle, with the V8 code cache beside it if there is one. V8 ignores another version's cache. */
export function compileBundle(path: string): Script {
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "latin1")}\n})`;
  return new Script(wrapped, { filename: path, cachedData: readCache(`${path}.cache`) });
}

export function loadBundle(path: string): object {
  const module = { exports: {} };
  (compileBundle(path).runInThisContext() as Factory)(module.exports, createRequire(path), module, path, dirname(path));
  return module.exports;
}
