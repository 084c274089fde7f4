// Times an audit of ever larger fleets, and takes its peak memory. Needs `npm run build` first.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { sizes } = parseArgs({ options: { sizes: { type: "string", default: "100,1000,10000" } } }).values;
const root = mkdtempSync(join(tmpdir(), "groundwire-bench-"));

/** Every name differs between repositories, so that whatever is remembered by name would pile up. */
function makeRepository(n) {
  const folder = join(root, String(n));
  const runs = [`pytest tests/t${n}`, `make lint${n}`, `tool${n} --check`, `mypy src${n} | tee log`];
  const steps = [`uses: owner/action${n}@v1`, ...runs.map((run) => `{ if: "vars.V${n} != 'a'", run: ${run} }`)];
  const job = `{ runs-on: ubuntu-latest, steps: [${steps.join(", ")}] }`;
  mkdirSync(join(folder, ".github/workflows"), { recursive: true });
  writeFileSync(join(folder, ".github/workflows/ci.yml"), `on: pull_request\njobs: { a: ${job}, b: ${job} }\n`);
  writeFileSync(
    join(folder, "Makefile"),
    `# ${"padding ".repeat(2000)}\nlint${n}:\n\tsome-long-program-${n}\n\truff check\n`,
  );
  return folder;
}

function measure(folders, format, jobs) {
  const flags = ["--from", "-", "--quiet", "--fail-on", "never", "--format", format, "--jobs", String(jobs)];
  const start = performance.now();
  const { status, stderr } = spawnSync(
    process.execPath,
    ["-r", join(root, "usage.cjs"), "dist/groundwire.cjs", ...flags],
    {
      input: folders.join("\n"),
      stdio: ["pipe", "ignore", "pipe"],
      encoding: "utf8",
    },
  );
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  return {
    repositories: folders.length,
    format,
    jobs,
    seconds: Math.round((performance.now() - start) / 10) / 100,
    "CPU seconds": Math.round((userCPUTime + systemCPUTime) / 1e4) / 100,
    "peak MB": maxRSS >> 10,
  };
}

try {
  writeFileSync(
    join(root, "usage.cjs"),
    'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));',
  );
  const counts = sizes.split(",").map(Number);
  const folders = Array.from({ length: Math.max(...counts) }, (_, n) => makeRepository(n));
  const cores = availableParallelism();
  const settings = [
    ["jsonl", 1],
    ["jsonl", cores],
    ["html", cores],
  ];
  console.table(
    settings.flatMap(([format, jobs]) => counts.map((count) => measure(folders.slice(0, count), format, jobs))),
  );
} finally {
  rmSync(root, { recursive: true });
}
