import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

type Factory = (exports: object, require: (id: string) => unknown, filename: string, folder: string) => void;

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** Compiles a chunk, with the V8 code cache beside it if there is one. V8 ignores another version's cache. */
export function compileChunk(path: string): Script {
  const wrapped = `(function (exports, require, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;
  return new Script(wrapped, { filename: path, cachedData: readCache(`${path}.cache`) });
}

/** Runs one of the build's CommonJS chunks, and once each the chunks that it asks for, at once or later. */
export function loadChunks(entry: string, compile = compileChunk): object {
  const folder = dirname(entry);
  const requireOutside = createRequire(entry);
  const loaded = new Map<string, object>();
  const require = (id: string): unknown => (id.startsWith("./") ? load(join(folder, id)) : requireOutside(id));
  function load(path: string): object {
    const known = loaded.get(path);
    if (known) return known;
    const exports = {};
    loaded.set(path, exports);
    (compile(path).runInThisContext() as Factory)(exports, require, path, folder);
    return exports;
  }
  return load(entry);
}
