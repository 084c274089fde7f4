// Builds dist/: the command, its V8 code cache, and the library with its types.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import { esbuildPlugin } from "./browser-bundles.mjs";
import { quickStart } from "./quick-start.mjs";

const { outdir } = parseArgs({ options: { outdir: { type: "string", default: "dist" } } }).values;
const manifest = JSON.parse(readFileSync("package.json", "utf8"));

const common = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: Object.keys(manifest.dependencies),
  legalComments: "linked",
  logLevel: "warning",
  plugins: [esbuildPlugin, quickStart],
};
const commonJs = { ...common, format: "cjs", define: { "import.meta.url": "__filename" } };

rmSync(join(outdir, "cli.cjs.cache"), { force: true });
await Promise.all([
  build({
    ...commonJs,
    entryPoints: ["src/cli/main.ts"],
    outfile: join(outdir, "cli.cjs"),
    minify: true,
    legalComments: "external",
  }),
  build({
    ...commonJs,
    entryPoints: ["src/cli/bin.ts"],
    outfile: join(outdir, "groundwire.cjs"),
    banner: { js: "#!/usr/bin/env node" },
  }),
  build({
    ...common,
    entryPoints: ["src/index.ts"],
    outfile: join(outdir, "index.js"),
    format: "esm",
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  }),
]);
chmodSync(join(outdir, "groundwire.cjs"), 0o755);

// The cache is made by the loader's own code, so that the two compile the very same text.
const [loader] = (
  await build({ ...common, entryPoints: ["src/code-cache.ts"], format: "esm", write: false, legalComments: "none" })
).outputFiles;
const { compileBundle } = await import(`data:text/javascript,${encodeURIComponent(loader.text)}`);
setFlagsFromString("--no-lazy");
const script = compileBundle(resolve(outdir, "cli.cjs"));
setFlagsFromString("--lazy");
writeFileSync(join(outdir, "cli.cjs.cache"), script.createCachedData());

if (outdir === "dist") {
  const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");
  execFileSync(process.execPath, [compiler, "--noCheck"], { stdio: "inherit" });
}
