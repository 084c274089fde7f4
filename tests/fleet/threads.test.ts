import { join } from "node:path";
import { expect, test } from "vitest";
import { Threads } from "../../src/fleet/threads.ts";
import { scratch } from "../support/scratch.ts";

const SCRIPT = `const { parentPort } = require("node:worker_threads");
parentPort.on("message", (job) => {
  while (job === "hang");
  for (const kept = []; job === "swell"; ) kept.push(Array(1e4).fill(job));
  if (job === "crash") throw new Error("crashed");
  parentPort.postMessage({ result: job });
});`;

test.for([
  ["hang", 0.3, "given up after 0.3 s"],
  ["swell", 60, "given up at 32 MB"],
  ["crash", 60, "crashed"],
])("a job that will %s costs only itself", async ([job, seconds, message], context) => {
  const script = join(scratch(context, { "thread.cjs": SCRIPT }), "thread.cjs");
  const limits = { most: 1, seconds, megabytes: 32 };
  const threads = new Threads(script, limits);
  context.onTestFinished(() => threads.close());
  await expect(threads.run(job)).rejects.toThrow(message);
  limits.seconds = 60;
  expect(await threads.run("next")).toBe("next");
});
