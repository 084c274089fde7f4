import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Threads } from "../../src/fleet/threads.ts";
import { PROJECT } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { BREADTHS, COSTLY } from "./breadths.ts";
import { DEPTHS } from "./depths.ts";
import { DOUBLINGS } from "./doublings.ts";

/** Far above what any case takes, and far below what one would take without its limit. */
const CAPS = { most: 1, seconds: process.env.COSTLY ? 110 : 60, megabytes: process.env.COSTLY ? 1024 : 256 };
const threads = new Threads(join(PROJECT, "dist", "audit-thread.cjs"), CAPS);
afterAll(() => threads.close());

/** The cases that must be refused, with a word of the reason. Any other may be followed to its end. */
const REFUSALS = {
  "aliases in a workflow": "aliases expand past 1,000,000",
  "aliases in a Taskfile": "aliases expand past 1,000,000",
  "deep YAML": "nested over 200",
  "deep JSON": "nested over 200",
  "deep subshells": "depth",
  "deep Ruby": "nested too deep",
  "deep wrappers": "over 64 deep",
  "a script that calls itself": "calls itself without end",
  "an action that uses itself": "calls itself",
  "a makefile that includes itself": "over 64 deep",
  "CircleCI commands that double": "expands past 1,000,000",
  "functions that double": "too many commands",
  "a loop's glob that backtracks": "too many wildcards",
  "the largest workflow": "over 1,000,000 words",
  "a file that is too large": "larger than 8 MiB",
};

test.for(Object.entries({ ...DEPTHS, ...DOUBLINGS, ...BREADTHS, ...(process.env.COSTLY ? COSTLY : {}) }))(
  "%s",
  async ([name, files], context) => {
    const { text } = await threads.run({
      folder: scratch(context, files),
      flags: { format: "jsonl", failOn: "never" },
    });
    const { edges, findings, unread } = JSON.parse(text);
    // Giving up must never look like a clean result.
    expect([...edges.filter((edge) => edge.class !== "not_a_check"), ...findings, ...unread]).not.toEqual([]);
    const reasons = [
      ...unread.map(({ reason }) => reason),
      ...edges.flatMap(({ checks }) => checks.map(({ reason }) => reason?.detail)),
    ];
    expect(reasons.join("\n")).toContain(REFUSALS[name] ?? "");
  },
);
