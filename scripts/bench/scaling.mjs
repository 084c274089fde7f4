// Times audits of made-up repositories at two sizes, ten times apart. Needs `npm run build` first.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";

const MAX_GROWTH = 12;
const MAX_SECONDS = 10;
const MAX_MEGABYTES = 600;
const STEPS_PER_JOB = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { steps: { type: "string", default: "20000" }, keep: { type: "string" } },
});

const range = (length) => Array.from({ length }, (_, index) => index);
const lines = (length, line) => range(length).map(line).join("");
const step = (fields) => `      - ${fields.join("\n        ")}\n`;
const job = (id, steps, fields = "") => `  ${id}:\n    runs-on: ubuntu-latest\n${fields}    steps:\n${steps}`;
const workflow = (jobs) => `on: pull_request\njobs:\n${jobs}`;
const ci = (jobs) => ({ ".github/workflows/ci.yml": workflow(jobs) });

const USUAL_STEPS = [
  () => ["uses: actions/checkout@v4"],
  (n) => [`run: pip install -r requirements/${n}.txt`],
  (n) => [`run: pytest tests/unit_${n} --junitxml=report_${n}.xml`],
  (n) => [`run: mypy src/part_${n} | tee types_${n}.log`],
  (n) => [`if: vars.PART_${n} != 'off'`, `run: ruff check src/part_${n}`],
];
const usualStep = (n) => step(USUAL_STEPS[n % USUAL_STEPS.length](n));
const jobOf = (n, stepOf, fields) =>
  job(
    `job${n}`,
    lines(STEPS_PER_JOB, (index) => stepOf(n * STEPS_PER_JOB + index)),
    fields,
  );
const inJobs = (steps, stepOf) => lines(steps / STEPS_PER_JOB, (n) => jobOf(n, stepOf));

/** Each gives the files of a repository with this many steps. */
const SHAPES = {
  jobs: (steps) => ci(inJobs(steps, usualStep)),
  "one-job": (steps) => ci(job("all", lines(steps, usualStep))),
  workflows: (steps) =>
    Object.fromEntries(
      range(steps / STEPS_PER_JOB).map((n) => [`.github/workflows/w${n}.yml`, workflow(jobOf(n, usualStep))]),
    ),
  summary(steps) {
    const needs = range(steps / STEPS_PER_JOB).map((n) => `job${n}`);
    const relay = step(["if: contains(needs.*.result, 'failure')", "run: exit 1"]);
    return ci(inJobs(steps, usualStep) + job("summary", relay, `    if: always()\n    needs: [${needs.join(", ")}]\n`));
  },
  scripts: (steps) => ({
    ...ci(inJobs(steps, (n) => step([`run: bash scripts/s${n}.sh`]))),
    ...Object.fromEntries(range(steps).map((n) => [`scripts/s${n}.sh`, `set -e\npytest tests/unit_${n}\n`])),
  }),
  "npm-scripts": (steps) => ({
    ...ci(inJobs(steps, (n) => step([`run: npm run test:${n}`]))),
    "package.json": JSON.stringify(
      { scripts: Object.fromEntries(range(steps).map((n) => [`test:${n}`, `jest t${n}`])) },
      null,
      2,
    ),
  }),
};

const USAGE = 'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
const root = values.keep ?? mkdtempSync(join(tmpdir(), "groundwire-bench-"));

function measure(shape, steps) {
  const folder = join(root, `${shape}-${steps}`);
  for (const [path, text] of Object.entries(SHAPES[shape](steps))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const args = ["--import", USAGE, "dist/groundwire.cjs", "audit", folder, "--format", "json", "--fail-on", "never"];
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${shape} with ${steps} steps: ${String(stderr)}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  return { seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS >> 10 };
}

const rounded = (number) => Number(number.toFixed(1));

try {
  const rows = (positionals.length > 0 ? positionals : Object.keys(SHAPES)).map((shape) => {
    const steps = Number(values.steps);
    const [small, large] = [measure(shape, steps / 10), measure(shape, steps)];
    const growth = large.seconds / small.seconds;
    return {
      shape,
      steps,
      seconds: rounded(large.seconds),
      "CPU seconds": rounded(large.cpu),
      "peak MB": large.megabytes,
      "times a tenth": rounded(growth),
      "in CPU time": rounded(large.cpu / small.cpu),
      met: growth <= MAX_GROWTH && large.seconds <= MAX_SECONDS && large.megabytes <= MAX_MEGABYTES,
    };
  });
  console.table(rows);
  process.exitCode = Number(rows.some(({ met }) => !met));
} finally {
  if (!values.keep) rmSync(root, { recursive: true });
}
