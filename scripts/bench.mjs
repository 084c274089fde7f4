// Times `groundwire audit` on each repository in a folder, and on all of them in one process.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const TARGET_RATIO = 5;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "7" } },
});
if (positionals.length !== 1) {
  console.error("usage: npm run bench -- FOLDER_OF_CHECKOUTS [--runs N]");
  process.exit(2);
}
const clones = resolve(process.env.INIT_CWD ?? ".", positionals[0]);
const names = readdirSync(clones, { withFileTypes: true })
  .filter((entry) => !entry.isFile())
  .map(({ name }) => name);
// Loading extra certificates more than doubles the start of an empty Node, which would flatter every ratio.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function time(args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0 && status !== 1) throw new Error(`node ${args.join(" ")} exited with ${status}: ${String(stderr)}`);
  return performance.now() - start;
}

/** Runs alternate with an empty Node, so that both meet the same load. */
function measure(args) {
  const pairs = Array.from({ length: Number(values.runs) }, () => [time(["-e", ""]), time(args)]);
  const [empty, own] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return { empty, own, ratio: own / empty };
}

const row = (name, { own, ratio }) =>
  console.log(`${name.padEnd(48)}${own.toFixed(0).padStart(7)} ms${ratio.toFixed(1).padStart(7)}x`);

console.log(
  `Node ${process.version}, ${cpus().length} cores, median of ${values.runs} runs, as a multiple of an empty Node\n`,
);
const results = names.map((name) => {
  const result = measure(["dist/groundwire.cjs", "audit", join(clones, name)]);
  row(name, result);
  return result;
});
const typical = Object.fromEntries(
  ["empty", "own", "ratio"].map((key) => [key, median(results.map((result) => result[key]))]),
);
const auditAll = `const { audit } = await import(${JSON.stringify(pathToFileURL("dist/index.js"))}); for (const folder of process.argv.slice(1)) audit(folder);`;
console.log();
row("empty Node", { own: typical.empty, ratio: 1 });
row(`median repository (target ${TARGET_RATIO}x)`, typical);
row(
  `all ${names.length} in one process`,
  measure(["--input-type=module", "-e", auditAll, ...names.map((name) => join(clones, name))]),
);
process.exitCode = Number(typical.ratio > TARGET_RATIO);
