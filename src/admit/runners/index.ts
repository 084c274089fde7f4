import type { Entry } from "../../sandbox/index.ts";
import type { TestCommand } from "../command.ts";
import type { Level } from "../spec.ts";
import { cargoTest } from "./cargo.ts";
import { goTest } from "./go.ts";
import { jest, mocha, nodeTest, vitest } from "./javascript.ts";
import { otherRunner } from "./other.ts";
import { pytest, pythonDriver, unittest } from "./python.ts";
import type { Runner } from "./runner.ts";

const RUNNERS: Record<Level, readonly Runner[]> = {
  "in-process": [pytest, unittest, jest, vitest, mocha, nodeTest, goTest, cargoTest],
  "out-of-process": [pythonDriver],
};

export const runnerFor = (command: TestCommand, oracle: readonly Entry[], level: Level): Runner =>
  RUNNERS[level].find((runner) => runner.handles(command, oracle)) ??
  (level === "in-process" ? otherRunner : { ...otherRunner, name: "driver" });
