// Makes `import text from "./file?bundled"` give that script or style sheet, bundled for a browser, as a string.
import { resolve } from "node:path";
import { build } from "esbuild";

const SUFFIX = /\?bundled$/;

async function moduleFor(path) {
  const { outputFiles } = await build({
    entryPoints: [path],
    bundle: true,
    minify: true,
    write: false,
    logLevel: "warning",
  });
  return `export default ${JSON.stringify(outputFiles[0].text.trim())};`;
}

/** The id ends in `.js`, or Vite would take a bundled style sheet for one of its own. */
const BUNDLED_ID = /^\0bundled:(.*)\.js$/;

/** A plugin for both Rolldown and Vite. */
export const browserBundles = {
  name: "browser-bundles",
  enforce: "pre",
  resolveId: {
    filter: { id: SUFFIX },
    handler: (specifier, importer) => `\0bundled:${resolve(importer, "..", specifier.replace(SUFFIX, ""))}.js`,
  },
  load: { filter: { id: BUNDLED_ID }, handler: (id) => moduleFor(id.replace(BUNDLED_ID, "$1")) },
};
