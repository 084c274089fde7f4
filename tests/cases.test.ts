import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { audit } from "../src/index.ts";
import { TWINS } from "./support/twins.ts";

const root = join(import.meta.dirname, "cases");
const twins = TWINS.flatMap((name) => [`${name}/broken`, `${name}/fixed`]);

test.for(twins)("%s", (twin) => {
  const { edges, findings } = audit(join(root, twin));
  for (const step of JSON.parse(readFileSync(join(root, twin, "expect.json"), "utf8")).steps) {
    const edge = edges.find(
      ({ kind, location }) =>
        kind === "ci_step" &&
        location.path === step.path &&
        location.line <= step.line &&
        step.line <= location.endLine,
    );
    expect([step.class].flat()).toContain(edge.class);
    expect(findings.some((finding) => finding.edge === edge.id && finding.category === "false_green")).toBe(
      step.falseGreen,
    );
  }
});
