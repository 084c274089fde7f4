// Builds dist/: the command, its V8 code cache, and the library with its types.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { esbuildPlugin } from "./browser-bundles.mjs";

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
  plugins: [esbuildPlugin],
};
const commonJs = { ...common, format: "cjs", define: { "import.meta.url": "__filename" } };

rmSync(join(outdir, "cli.cjs.cache"), { force: true });
const warmer = join(outdir, "warm.cjs");
await Promise.all([
  build({ ...commonJs, entryPoints: ["src/cli/warm.ts"], outfile: warmer }),
  build({
    ...commonJs,
    entryPoints: ["src/cli/main.ts"],
    outfile: join(outdir, "cli.cjs"),
    minifyWhitespace: true,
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

const samples = ["examples/basket", ...readdirSync("tests/cases").map((name) => `tests/cases/${name}/broken`)];
execFileSync(process.execPath, [warmer, resolve(outdir, "cli.cjs"), ...samples], { stdio: "inherit" });
rmSync(warmer);

if (outdir === "dist") {
  const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");
  execFileSync(process.execPath, [compiler, "--noCheck"], { stdio: "inherit" });
}
