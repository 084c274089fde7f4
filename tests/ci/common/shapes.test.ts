import fc from "fast-check";
import { expect, test } from "vitest";
import { auditFiles } from "../../support/audit.ts";

const VALUES = [
  null,
  true,
  0,
  "",
  "pytest",
  "a",
  "t.yml",
  "manual",
  "$A == $(a) /[/",
  "<< parameters.a >>",
  "${{ parameters.a }}",
];

const SYSTEMS = {
  ".gitlab-ci.yml":
    "a .a script after_script extends rules if when include local inputs spec trigger parallel matrix variables only needs allow_failure exit_codes workflow default",
  ".circleci/config.yml":
    "a build jobs workflows commands orbs steps run command when condition equal parameters default matrix requires filters executor executors environment",
  "azure-pipelines.yml":
    "a stages jobs steps job script task inputs template parameters extends variables name value condition dependsOn strategy matrix pool trigger ${{insert}} ${{else}}",
};

function documents(keys) {
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 6 }, fc.constantFrom(...VALUES), tie("map"), fc.array(tie("value"), { maxLength: 2 })),
    map: fc.dictionary(fc.constantFrom(...keys.split(" ")), tie("value"), { maxKeys: 6 }),
  }));
  return map.map((document) => JSON.stringify(document, null, 1));
}

test.each(Object.entries(SYSTEMS))("%s of any shape gives a report with every place inside a file", (path, keys) => {
  const property = fc.property(documents(keys), documents(keys), (main, other) => {
    const files = { [path]: main, "t.yml": other };
    const places = auditFiles(files).edges.map(({ location }) => location);
    expect(places.filter((at) => !(at.line <= at.endLine && at.endLine <= files[at.path].split("\n").length))).toEqual(
      [],
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
