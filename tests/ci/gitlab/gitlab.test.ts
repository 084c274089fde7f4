import { describe, expect, test } from "vitest";
import { classes, falseGreens } from "../../support/audit.ts";
import { auditTexts, commands, events, outcomes, places, unread } from "../common/support.ts";

const audit = (text, files = {}) => auditTexts({ ".gitlab-ci.yml": text, ...files });
const job = (settings, top = "") => audit(`${top}\nunit: { script: pytest, ${settings} }`);

describe("scripts", () => {
  test("each item is a step of its own, once however many jobs use it", () => {
    const report = audit(
      `
.base:
  before_script:
    - cd app
  script:
    - |
      echo start
      pytest
    - echo done
a: { extends: .base }
b: { extends: .base }
`,
      { "app/test_a.py": "" },
    );
    expect(places(report)).toEqual([
      ".gitlab-ci.yml:3-3 not_a_check",
      ".gitlab-ci.yml:5-7 anchored",
      ".gitlab-ci.yml:8-8 not_a_check",
    ]);
    expect(commands(report)).toEqual(["app: pytest"]);
  });

  test.each([
    ["before_script: [set +e], script: [pytest, echo done]", "pytest lost errexit-disabled"],
    ["script: [echo], after_script: [pytest]", "pytest lost tolerated"],
    ["script: [echo], after_script: [pytest], variables: { AFTER_SCRIPT_IGNORE_ERRORS: false }", "pytest gates"],
    ["tags: [saas-windows-medium-amd64], script: [pytest, git status]", "pytest gates"],
    ["tags: [windows], script: ['pytest; git status']", "pytest lost sequence"],
    ["tags: [darwin], script: ['pytest; git status']", "pytest gates"],
    ["tags: [own], script: ['$env:A = 1', 'pytest; git status']", "pytest lost sequence"],
    ["run: [{ name: unit, script: pytest }]", "pytest gates"],
  ])("%s", (settings, expected) => {
    expect(outcomes(audit(`unit: { ${settings} }`))).toEqual([expected]);
  });

  test("variables are expanded, the job's over the pipeline's", () => {
    const report = audit(
      `
variables: { TOOL: mypy, FLAGS: { value: -q }, RUN: "$TOOL \${FLAGS}", LOOP: $LOOP }
unit:
  variables: { TOOL: pytest }
  script: [cd $CI_PROJECT_DIR/app, $RUN]
`,
      { "app/test_a.py": "" },
    );
    expect(commands(report)).toEqual(["app: pytest -q"]);
  });

  test("a variable that only the project's settings could hold may be set", () => {
    expect(outcomes(audit(`unit: { script: 'if [ -n "$FULL" ]; then pytest; fi' }`))).toEqual(["pytest gates"]);
  });

  test("a matrix has a leg for each row of each block", () => {
    const report = audit(`
unit:
  script: $TOOL .
  parallel: { matrix: [{ TOOL: [pytest, mypy], PY: [a, b] }, { TOOL: flake8 }] }
`);
    expect(outcomes(report)).toEqual(["pytest gates", "mypy gates", "flake8 gates"]);
  });
});

describe("whether a failure counts", () => {
  test.each([
    ["allow_failure: true", "pytest lost tolerated"],
    ["allow_failure: yes", "pytest lost tolerated"],
    ["allow_failure: { exit_codes: [1, 2] }", "pytest lost tolerated"],
    ["allow_failure: { exit_codes: 137 }", "pytest gates"],
    ["when: manual", "pytest lost tolerated"],
    ["when: manual, allow_failure: false", "pytest gates"],
    ["rules: [{ when: manual }]", "pytest gates"],
    ["rules: [{ allow_failure: true }]", "pytest lost tolerated"],
    ["allow_failure: true, rules: [{ allow_failure: false }]", "pytest gates"],
    ["when: on_failure", "pytest never_runs after-failure"],
    ["rules: [{ when: never }]", "pytest never_runs skipped"],
    [`rules: [{ if: '$CI_PIPELINE_SOURCE == "merge_request"' }]`, "pytest never_runs condition-never-holds"],
    ["rules: [{ if: '$CI_COMMIT_BRANCH && $CI_MERGE_REQUEST_IID' }]", "pytest never_runs condition-never-holds"],
  ])("%s", (settings, expected) => {
    expect(outcomes(job(settings))).toEqual([expected]);
  });

  test("a status that the script maps to an allowed one is lost", () => {
    const report = audit("unit: { script: pytest || exit 77, allow_failure: { exit_codes: 77 } }");
    expect(outcomes(report)).toEqual(["pytest lost tolerated"]);
  });

  test("a hidden job that nothing uses is switched off", () => {
    const report = audit(
      ".unit: { script: pytest }\n.base: { script: mypy . }\nlint: { extends: .base, script: echo }",
    );
    expect(outcomes(report)).toEqual(["pytest never_runs skipped"]);
  });
});

describe("triggers", () => {
  const ALL_BRANCHES = ["push", "tag", "schedule", "web", "before merge"];
  test.each([
    ["stage: test", "", ALL_BRANCHES],
    ["only: [merge_requests]", "", ["merge_request_event", "before merge"]],
    ["only: [main]", "", ["push", "tag", "schedule", "web"]],
    ["only: { refs: [schedules] }", "", ["schedule"]],
    ["only: [triggers]", "", ["trigger"]],
    ["except: [tags, schedules, web]", "", ["push", "before merge"]],
    ["rules: [{ if: $CI_MERGE_REQUEST_IID }]", "", ["merge_request_event", "before merge"]],
    ["rules: [{ if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH }]", "", ["push", "schedule", "web"]],
    ["rules: [{ if: '$CI_COMMIT_TAG =~ /^v\\d+/' }]", "", ["tag", "schedule", "web"]],
    [
      `rules: [{ if: '$CI_PIPELINE_SOURCE != "push"', when: never }, { if: $CI_COMMIT_TAG == null }]`,
      "",
      ["push", "before merge"],
    ],
    [`rules: [{ if: '$FULL == "yes"' }]`, "variables: { FULL: 'no' }", ["schedule", "web"]],
    ["rules: [{ exists: [setup.py] }, { if: $CI_MERGE_REQUEST_IID }]", "", ["merge_request_event", "before merge"]],
    ["stage: test", "workflow: { rules: [{ if: $CI_MERGE_REQUEST_IID }] }", ["merge_request_event", "before merge"]],
  ])("%s %s", (settings, top, expected) => {
    expect(events(job(settings, top))).toEqual(expected);
  });

  test("a rule that tolerates failure on merge requests leaves the other runs gating", () => {
    const report = job("rules: [{ if: $CI_MERGE_REQUEST_IID, allow_failure: true }, { when: on_success }]");
    expect(outcomes(report)).toEqual(["pytest lost tolerated", "pytest gates"]);
  });
});

describe("reuse", () => {
  test.each([
    [
      "later parents win",
      ".a: { allow_failure: true }\n.b: { allow_failure: false }\nunit: { extends: [.a, .b], script: pytest }",
      "pytest gates",
    ],
    [
      "null removes",
      ".a: { allow_failure: true }\nunit: { extends: .a, allow_failure: null, script: pytest }",
      "pytest gates",
    ],
    [
      "anchors",
      ".a: &a { allow_failure: true }\n.s: &s [pytest]\nunit: { <<: *a, script: [echo, *s] }",
      "pytest lost tolerated",
    ],
    [
      "references",
      ".a: { script: [pytest] }\n.b: { extends: .a }\nunit: { script: [!reference [.b, script], echo] }",
      "pytest gates",
    ],
    [
      "default",
      "default: { before_script: [set +e] }\nunit: { script: [pytest, echo] }",
      "pytest lost errexit-disabled",
    ],
    [
      "no default",
      "before_script: [set +e]\nunit: { inherit: { default: false }, script: [pytest, echo] }",
      "pytest gates",
    ],
  ])("%s", (_, text, expected) => {
    expect(outcomes(audit(text))).toEqual([expected]);
  });

  test("includes are merged under the file that names them", () => {
    const report = audit("include: ['ci/**.yml']\nunit:\n  allow_failure: true", {
      "ci/unit.yml": "include: /.gitlab-ci.yml\nunit: { script: pytest }",
      "ci/more/.types.yml": "types: { script: mypy . }",
    });
    expect(places(report)).toEqual(["ci/more/.types.yml:1-1 anchored", "ci/unit.yml:2-2 not_a_check"]);
    expect(falseGreens(report)).toEqual(["warning failure-tolerated .gitlab-ci.yml:3"]);
  });

  test("an include is filled in with each set of inputs", () => {
    const report = audit(
      `
include:
  - { local: t.yml, inputs: { tool: mypy, soft: true } }
  - local: t.yml
`,
      {
        "t.yml": `
spec:
  inputs: { tool: { default: pytest }, soft: { type: boolean, default: false } }
---
run-$[[ inputs.tool ]]:
  allow_failure: $[[ inputs.soft ]]
  script: $[[ inputs.tool ]] .
`,
      },
    );
    expect(outcomes(report)).toEqual(["mypy lost tolerated", "pytest gates"]);
    expect(classes(report)).toEqual(["6 anchored"]);
  });

  test("the rules of an include hold for its jobs", () => {
    const rules = `rules: [{ if: '$CI_PIPELINE_SOURCE == "schedule"' }]`;
    expect(events(audit(`include: [{ local: t.yml, ${rules} }]`, { "t.yml": "unit: { script: pytest }" }))).toEqual([
      "schedule",
    ]);
  });

  test("what lies outside is unknown and named", () => {
    const report = audit(`
include:
  - { project: group/templates, file: /python.yml }
lint: { extends: .remote }
unit:
  script:
    - !reference [.remote, script]
    - pytest
deploy: { trigger: group/deployer }
`);
    expect(classes(report)).toEqual(["6 unknown", "7 anchored"]);
    const outside = report.edges
      .filter(({ kind }) => kind === "ci_job")
      .map(({ argument }) => argument)
      .join();
    for (const name of ["group/templates: /python.yml", ".remote", "group/deployer"]) expect(outside).toContain(name);
    expect(report.unread).toEqual([]);
  });

  test.each([
    ["{ include: child.yml, strategy: depend }", "pytest gates"],
    ["{ include: [{ local: child.yml }] }", "pytest lost tolerated"],
  ])("trigger: %s", (trigger, expected) => {
    const child = `unit: { script: $TOOL, rules: [{ if: '$CI_PIPELINE_SOURCE == "parent_pipeline"' }] }`;
    const report = audit(`child: { variables: { TOOL: pytest }, trigger: ${trigger} }`, { "child.yml": child });
    expect(outcomes(report)).toEqual([expected]);
  });
});

describe("bad input", () => {
  test.each([
    ["include: gone.yml", ".gitlab-ci.yml:1 the included file `gone.yml` is not in the repository"],
    ["include: ../up.yml", ".gitlab-ci.yml:1 the include `../up.yml` leaves the repository"],
    ["include: list.yml", "list.yml:1 not a GitLab pipeline: the top level is not a mapping"],
    ["include: broken.yml", expect.stringMatching(/^broken.yml:\d not valid YAML/)],
    ["a: text", ".gitlab-ci.yml:1 the job `a` is not a mapping"],
    ["a: { stage: test }", ".gitlab-ci.yml:1 the job `a` has no `script` or `trigger`"],
    ["a: { script: [echo a: b] }", expect.stringContaining("must be quoted")],
    ["a: { extends: .gone }", ".gitlab-ci.yml:1 `a` extends `.gone`, which is not defined"],
    ["a: { extends: .b }\n.b: { extends: a }", ".gitlab-ci.yml:1 `a` leads back to itself"],
    ["a: { script: [!reference [a, script]] }", ".gitlab-ci.yml:1 `!reference [a, script]` leads back to itself"],
  ])("%s is unread, and the rest is read", (text, expected) => {
    const report = audit(`${text}\nunit: { script: pytest }`, { "list.yml": "- a", "broken.yml": "a: [" });
    expect(unread(report)).toEqual([expected]);
    expect(outcomes(report)).toEqual(["pytest gates"]);
  });

  const levels = (line) => Array.from({ length: 40 }, (_, n) => line(n, n + 1)).join("\n");
  test.each([
    [
      "references",
      `${levels((n, next) => `.l${n}: [!reference [.l${next}], !reference [.l${next}]]`)}\n.l40: [echo]\nbig: { script: !reference [.l0] }`,
    ],
    ["a matrix", `big:\n  script: echo\n  parallel:\n    matrix:\n      -\n${levels((n) => `        V${n}: [a, b]`)}`],
  ])("doubling at each level is refused: %s", (_, text) => {
    const report = audit(`${text}\nunit: { script: pytest }`);
    expect(unread(report)).toEqual([expect.stringContaining("expands past 1,000,000 nodes")]);
    expect(outcomes(report)).toEqual(["pytest gates"]);
  });

  test("parents and variables that double at each level are cheap", () => {
    const parents = levels(
      (n, next) => `.l${n}: { extends: [.l${next}, .l${next}], variables: { V${n}: $V${next}$V${next} } }`,
    );
    expect(outcomes(audit(`${parents}\n.l40: { script: pytest }\nunit: { extends: .l0 }`))).toEqual(["pytest gates"]);
  });

  test("a pattern that backtracks without end is undecided", () => {
    expect(outcomes(job("rules: [{ if: $A =~ /^(a+)+$/ }]", `variables: { A: ${"a".repeat(60)}b }`))).toEqual([
      "pytest gates",
    ]);
  });
});
