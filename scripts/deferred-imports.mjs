// Gives `import defer * as name from "./file.ts"` its meaning, which Node 20, Rolldown and Vite lack: the module is
// loaded, synchronously, when one of its exports is first used.
import { dirname, relative, resolve } from "node:path";

const DEFERRED = /^import defer \* as (\w+) from "(.+)";$/gm;
const CHUNK_PREFIX = "deferred-";
const filter = { id: /\.tsx?$/, code: "import defer " };

/** A Rolldown plugin that makes a chunk of each such module. */
export const deferredImports = {
  name: "deferred-imports",
  resolveId: { filter: { id: new RegExp(`^\\./${CHUNK_PREFIX}`) }, handler: (id) => ({ id, external: true }) },
  transform: {
    filter,
    handler(code, importer) {
      return code.replace(DEFERRED, (_, name, specifier) => {
        const id = resolve(dirname(importer), specifier);
        const fileName = `${CHUNK_PREFIX}${relative("src", id)
          .replace(/(\Windex)?\.tsx?$/, "")
          .replace(/\W/g, "-")}.cjs`;
        this.emitFile({ type: "chunk", id, fileName, preserveSignature: "allow-extension" });
        return `const ${name} = new Proxy({}, { get: (_, key) => require("./${fileName}")[key] });`;
      });
    },
  },
};

/** A Vite plugin for the tests, which load everything at once. */
export const eagerImports = {
  name: "eager-imports",
  enforce: "pre",
  transform: { filter, handler: (code) => code.replace(DEFERRED, (line) => line.replace("defer ", "")) },
};
