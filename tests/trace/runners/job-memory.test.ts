import { expect, test } from "vitest";
import { auditFiles, classes } from "../../support/audit.ts";

const job = (...runs) => ({ "runs-on": "ubuntu-latest", steps: runs.map((run) => ({ run })) });

test("a folder that one step configures is known to later steps of that job, and to no other job", () => {
  const jobs = {
    dependency: job("git clone https://example.com/dep.git && cmake -S dep -B out", "cmake --build out"),
    own: job("cmake --build out"),
  };
  const report = auditFiles({
    ".github/workflows/ci.yml": JSON.stringify({ on: "push", jobs }, undefined, 1),
    "CMakeLists.txt": "project(wire)\n",
  });
  expect(classes(report).map((line) => line.split(" ")[1])).toEqual(["not_a_check", "not_a_check", "anchored"]);
});
