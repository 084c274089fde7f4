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

export const esbuildPlugin = {
  name: "browser-bundles",
  setup(bundler) {
    bundler.onLoad({ filter: /\.(css|tsx?)$/ }, async ({ path, suffix }) =>
      SUFFIX.test(suffix) ? { contents: await moduleFor(path) } : undefined,
    );
  },
};

/** The id ends in `.js`, or Vite would take a bundled style sheet for one of its own. */
const VITE_ID = /^\0bundled:(.*)\.js$/;

export const vitePlugin = {
  name: "browser-bundles",
  enforce: "pre",
  resolveId: (specifier, importer) =>
    SUFFIX.test(specifier) ? `\0bundled:${resolve(importer, "..", specifier.replace(SUFFIX, ""))}.js` : undefined,
  load: (id) => (VITE_ID.test(id) ? moduleFor(id.replace(VITE_ID, "$1")) : undefined),
};
