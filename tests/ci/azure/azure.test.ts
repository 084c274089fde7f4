import { describe, expect, test } from "vitest";
import { evaluate } from "../../../src/ci/azure/evaluate.ts";
import { Unknown } from "../../../src/trace/value.ts";
import { falseGreens } from "../../support/audit.ts";
import { auditTexts, commands, events, outcomes, places, unread } from "../common/support.ts";

const PATH = "azure-pipelines.yml";
const FILES = {
  "app/test_a.py": "",
  "ci/run.sh": 'set -e\n"$1"\necho',
  "ci/run.ps1": "pytest",
  "ci/decide.sh": 'echo "##vso[task.setvariable variable=go]yes"',
};
const audit = (text, files = {}) => auditTexts({ [PATH]: text, ...FILES, ...files });
const steps = (list, top = "") => audit(`${top}\nsteps: [${list}]`);
const WINDOWS = "pool: { vmImage: windows-latest }";

describe("steps", () => {
  test.each([
    ["script: pytest", "", "pytest gates"],
    ["script: pytest; echo", "", "pytest lost sequence"],
    ["bash: set -e; pytest | tee log", "", "pytest lost pipe"],
    ["bash: set -e; pytest; echo", WINDOWS, "pytest gates"],
    ["script: pytest & git status", WINDOWS, "pytest lost sequence"],
    ['script: "call pytest\\nif errorlevel 1 exit /b 1\\ngit status"', "pool: Own", "pytest gates"],
    ["pwsh: pytest; Write-Host done", "", "pytest gates"],
    ["powershell: pytest; git status", WINDOWS, "pytest lost sequence"],
    ["{ task: Bash@3, inputs: { targetType: inline, script: pytest; echo } }", "", "pytest lost sequence"],
    ["{ task: Bash@3, inputs: { filePath: ci/run.sh, arguments: pytest } }", "", "pytest gates"],
    ["{ task: CmdLine@2, inputs: { script: pytest } }", "", "pytest gates"],
    ["{ task: PowerShell@2, inputs: { filePath: ci/run.ps1 } }", "", "pytest gates"],
    [
      `{ task: PythonScript@0, inputs: { scriptSource: inline, script: "import os; os.system('pytest')" } }`,
      "",
      "pytest lost status-dropped",
    ],
    [`bash: 'pytest || echo "##vso[task.complete result=Failed;]"'`, "", "pytest gates"],
    ["{ script: pytest, continueOnError: true }", "", "pytest lost tolerated"],
    ["{ script: pytest, continueOnError: $(soft) }", "variables: { soft: true }", "pytest lost tolerated"],
    ["{ script: pytest, enabled: false }", "", "pytest never_runs skipped"],
    ["{ script: pytest, condition: false }", "", "pytest never_runs skipped"],
    ["{ script: pytest, condition: failed() }", "", "pytest never_runs after-failure"],
    [
      `{ script: pytest, condition: "eq(variables['Build.SourceBranch'], 'main')" }`,
      "",
      "pytest never_runs condition-never-holds",
    ],
    [
      `{ script: pytest, condition: "eq(variables['Agent.OS'], 'Linux')" }`,
      WINDOWS,
      "pytest never_runs condition-never-holds",
    ],
    ["task: Acme.Tools.Frob@1", "", "azure:frob untraced unknown-action"],
    ["displayName: nothing", "", "step untraced unsupported-syntax"],
  ])("%s %s", (list, top, expected) => {
    expect(outcomes(steps(list, top))).toEqual([expected]);
  });

  test("ignoreLASTEXITCODE loses the last status", () => {
    expect(outcomes(steps("{ pwsh: pytest, ignoreLASTEXITCODE: true }"))).toEqual([
      expect.stringContaining("pytest lost"),
    ]);
  });

  test.each([
    `{ script: exit 1, condition: "eq(variables['Agent.JobStatus'], 'SucceededWithIssues')" }`,
    `bash: 'test "$(Agent.JobStatus)" = Succeeded'`,
  ])("%s raises a tolerated failure", (step) => {
    expect(outcomes(steps(`{ script: pytest, continueOnError: true }, ${step}`))).toContain("pytest gates");
  });

  test("macros and the environment carry variables", () => {
    const report = audit(`
variables:
  - group: secrets
  - { name: Tool, value: $(base)test }
  - { name: base, value: py }
  - { name: my.flag, value: -q }
steps:
  - script: $(tool) $MY_FLAG $OTHER $(Secret.Token)
    workingDirectory: $(Build.SourcesDirectory)/app
    env: { OTHER: -x }
`);
    expect(commands(report)).toEqual(["app: pytest -q -x …"]);
  });

  test.each([`'echo "##vso[task.setvariable variable=go]yes"'`, "./ci/decide.sh"])(
    "a variable that %s sets is open",
    (script) => {
      const list = `bash: ${script}, { script: pytest, condition: "eq(variables.go, 'yes')" }`;
      expect(outcomes(steps(list, "variables: { go: 'no' }"))).toEqual(["pytest gates"]);
    },
  );
});

describe("jobs", () => {
  test("a matrix chooses the system of each leg", () => {
    const report = audit(`
strategy: { matrix: { linux: { image: ubuntu-latest }, windows: { image: windows-latest } } }
pool: { vmImage: $(image) }
steps: [script: pytest & git status]
`);
    expect(outcomes(report)).toEqual(["pytest lost background", "pytest lost sequence"]);
  });

  test.each([
    ["jobs: [{ job: a, continueOnError: true, steps: [script: pytest] }]", "pytest lost tolerated"],
    [
      "jobs: [{ job: a, steps: [] }, { job: b, dependsOn: a, condition: failed(), steps: [script: pytest] }]",
      "pytest never_runs after-failure",
    ],
    [
      "jobs: [{ job: a, condition: false, steps: [] }, { job: b, dependsOn: a, steps: [script: pytest] }]",
      "pytest never_runs skipped",
    ],
    [
      "stages: [{ stage: a, jobs: [{ job: x, steps: [] }] }, { stage: b, condition: failed(), jobs: [{ job: x, steps: [script: pytest] }] }]",
      "pytest never_runs after-failure",
    ],
    [
      "jobs: [{ deployment: a, environment: live, strategy: { runOnce: { deploy: { steps: [script: pytest] } } } }]",
      "pytest gates",
    ],
    [
      "jobs: [{ deployment: a, strategy: { runOnce: { on: { failure: { steps: [script: pytest] } } } } }]",
      "pytest never_runs after-failure",
    ],
  ])("%s", (text, expected) => {
    expect(outcomes(audit(text))).toEqual([expected]);
  });

  test.each([
    ["", "", ["pr", "push", "manual", "before merge"]],
    ["pr: none\ntrigger: [main]", "", ["push", "manual"]],
    ["pr: none\ntrigger: { branches: { include: ['*'] } }", "", ["push", "manual", "before merge"]],
    ["pr: none\ntrigger: { tags: { include: [v*] } }\nschedules: [cron: 0 0 * * *]", "", ["tag", "schedule", "manual"]],
    ["", "eq(variables['Build.SourceBranch'], 'refs/heads/main')", ["push", "manual"]],
    ["", "and(succeeded(), eq(variables['Build.Reason'], 'pullrequest'))", ["pr", "manual", "before merge"]],
  ])("runs on: %s %s", (top, condition, expected) => {
    expect(events(steps(`{ script: pytest, condition: "${condition}" }`, top))).toEqual(expected);
  });
});

describe("templates", () => {
  const STEPS = `
parameters:
  - { name: tools, type: object, default: [pytest] }
  - { name: soft, type: boolean, default: false }
  - { name: lint, type: boolean, default: false }
steps:
  - \${{ each tool in parameters.tools }}:
      - script: \${{ tool }} .
        \${{ if parameters.soft }}:
          continueOnError: true
  - \${{ if eq(parameters.lint, true) }}:
      - script: flake8
  - \${{ else }}:
      - script: echo no lint
`;

  test("parameters, each and if are worked out, and every written step is a site", () => {
    const list =
      "template: ci/steps.yml, { template: /ci/steps.yml@self, parameters: { tools: [mypy, pyright], soft: true } }";
    const report = audit(`steps: [${list}]`, { "ci/steps.yml": STEPS });
    expect(outcomes(report)).toEqual([
      "pytest gates",
      "mypy lost tolerated",
      "pyright lost tolerated",
      "flake8 never_runs skipped",
    ]);
    expect(places(report)).toEqual([
      "ci/steps.yml:7-9 anchored",
      "ci/steps.yml:11-11 not_a_check",
      "ci/steps.yml:13-13 not_a_check",
    ]);
  });

  test("a branch that any caller takes is not switched off", () => {
    const list = "template: ci/steps.yml, { template: ci/steps.yml, parameters: { lint: true } }";
    expect(falseGreens(audit(`steps: [${list}]`, { "ci/steps.yml": STEPS }))).toEqual([]);
  });

  test("a pipeline's own switch can be turned on by hand", () => {
    const report = audit(`
parameters: [{ name: full, type: boolean, default: false }]
steps:
  - \${{ if parameters.full }}:
      - script: pytest
`);
    expect(events(report)).toEqual(["manual"]);
  });

  test("a base template that copies steps and inserts keys leaves them at their own lines", () => {
    const report = audit(
      `
extends:
  template: ci/base.yml
  parameters:
    extra: { continueOnError: true }
    checks:
      - script: |
          echo
          $(tool)
`,
      {
        "ci/base.yml": `
parameters: { checks: [], extra: {} }
variables: [template: vars.yml]
jobs:
  - job: all
    \${{ insert }}: \${{ parameters.extra }}
    steps:
      - \${{ each step in parameters.checks }}:
          - \${{ each pair in step }}:
              \${{ pair.key }}: \${{ pair.value }}
`,
        "ci/vars.yml": "variables: { tool: pytest }",
      },
    );
    expect(places(report)).toEqual([`${PATH}:6-8 not_a_check`]);
    expect(report.edges[0].checks[0].chain[0]).toMatchObject({ path: PATH, line: 8 });
    expect(falseGreens(report)).toEqual([`warning failure-tolerated ${PATH}:4`]);
  });

  test.each([
    "stages: [{ stage: a, jobs: [{ job: b, steps: [script: pytest] }] }]",
    "testSteps: [template: ci/unit.yml@self]",
  ])("an outside base template is named, and what it is handed is read: %s", (parameters) => {
    const text = `extends: { template: base.yml@shared, parameters: { ${parameters} } }`;
    const report = audit(text, { "ci/unit.yml": "steps: [script: pytest]" });
    expect(outcomes(report)).toEqual(["pytest gates"]);
    expect(report.edges.find(({ kind }) => kind === "ci_job").argument).toContain("base.yml@shared");
  });

  test("an outside step template is unknown", () => {
    expect(outcomes(steps("template: lint.yml@shared"))).toEqual(["lint.yml@shared untraced outside-repository"]);
  });

  test("a template may call itself until a condition stops it", () => {
    const report = audit("steps: [template: t.yml]", {
      "t.yml": `
parameters: [{ name: again, type: boolean, default: true }]
steps:
  - \${{ if parameters.again }}:
      - { template: t.yml, parameters: { again: false } }
  - \${{ else }}:
      - script: pytest
`,
    });
    expect([...outcomes(report), ...unread(report)]).toEqual(["pytest gates"]);
  });
});

test("pipelines are found in the usual places, and templates are not taken for them", () => {
  const report = auditTexts({
    "azure-pipelines-nightly.yaml": "steps: [script: echo]",
    ".azure-pipelines/ci.yml": "jobs: [template: jobs.yml]",
    ".azure-pipelines/jobs.yml": "jobs: [{ job: a, steps: [script: echo] }]",
    ".azure-pipelines/spare.yml": "steps: [script: echo]",
    ".azure/settings.yml": "region: west",
    "build/azure-pipelines/release.yml": "trigger: none\nsteps: [script: echo]",
    "docs/pipeline.yml": "trigger: none\nsteps: [script: echo]",
  });
  expect(report.edges.map(({ location }) => location.path)).toEqual([
    ".azure-pipelines/jobs.yml",
    "azure-pipelines-nightly.yaml",
    "build/azure-pipelines/release.yml",
  ]);
  expect(report.unread).toEqual([]);
});

describe("bad input", () => {
  test.each([
    ["a: [", expect.stringContaining("not valid YAML")],
    ["pool: own", expect.stringContaining(`${PATH}:1 not an Azure pipeline`)],
    ["jobs: [text]", `${PATH}:1 an item of \`jobs\` is not a mapping`],
    ["jobs: text", `${PATH}:1 an item of \`jobs\` is not a mapping`],
  ])("%s is unread", (text, expected) => {
    expect(unread(audit(text))).toEqual([expected]);
  });

  const doubling = Object.fromEntries(
    Array.from({ length: 41 }, (_, n) => [
      `d${n}.yml`,
      n < 40 ? `steps: [template: d${n + 1}.yml, template: d${n + 1}.yml]` : "steps: [script: echo]",
    ]),
  );
  test.each([
    ["gone.yml", "the template `gone.yml` is not in the repository"],
    ["../up.yml", "the template `../up.yml` is not in the repository"],
    ["broken.yml", "not valid YAML"],
    ["ring.yml", "`ring.yml` is nested over 64 deep"],
    ["d0.yml", "expands past 1,000,000 nodes"],
  ])("the template %s is unread, and the rest is read", (name, reason) => {
    const files = { ...doubling, "broken.yml": "a: [", "ring.yml": "steps: [template: ring.yml]" };
    const report = audit(`steps: [template: ${name}, script: pytest]`, files);
    expect(unread(report)).toEqual([expect.stringContaining(reason)]);
    expect(outcomes(report)).toEqual(["pytest gates"]);
  });
});

test.each([
  ["eq('A', 'a')", true],
  ["eq(true, 'false')", true],
  ["eq('false', false)", true],
  ["eq(1, '1.0')", true],
  ["notIn('a', 'b', 'c')", true],
  ["and(open, false)", false],
  ["or(open, false)", Unknown.input],
  ["startsWith(ref, 'refs/heads')", true],
  ["startsWith(ref, 'refs/tags/')", false],
  ["startsWith(ref, 'refs/heads/main')", Unknown.input],
  ["contains(ref, 'main')", Unknown.input],
  ["endsWith('abc', 'b')", false],
  ["coalesce('', null, 'it''s')", "it's"],
  ["format('{0}-{{{1}}}', 'a', 2)", "a-{2}"],
  ["join('+', split(replace('a.b', '.', ','), ','))", "a+b"],
  ["containsValue(split('a,b', ','), 'B')", true],
  ["iif(gt(length('abc'), 2), upper('x'), 'y')", "X"],
  ["eq('a'", Unknown.input],
  [`${"not(".repeat(5000)}true${")".repeat(5000)}`, Unknown.input],
])("expression %#", (text, expected) => {
  const value = (name) => (name === "ref" ? `refs/heads/${Unknown.input}` : undefined);
  expect(evaluate(text, { value })).toBe(expected);
});
