import { posix } from "node:path";
import { type Entry, TREE } from "../../sandbox/index.ts";
import type { TestCommand } from "../command.ts";
import { readHarness } from "../results/harness.ts";
import { HARNESS, type Plan, type Runner, type Setting, textOf, withEnding } from "./runner.ts";

type Mode = "pytest" | "unittest" | "script";

export const PYTHON_SETTINGS =
  /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|\.coveragerc|(site|user)customize(\.py|\/.*)|[^/]*\.(pth|pyc|egg-link)|[^/]*\.(dist|egg)-info(\/.*)?|(__pycache__|\.pytest_cache)(\/.*)?)$/;

const INTERPRETER = /^(python|pypy)[\d.]*$/;

/** The interpreter's own options, and what it is asked to run. */
function split({ argv: [program = "", ...args] }: TestCommand): { options: string[]; words: string[] } {
  const name = posix.basename(program);
  if (/^py\.?test(-3)?$/.test(name)) return { options: [], words: ["-m", "pytest", ...args] };
  if (!INTERPRETER.test(name)) return { options: [], words: [] };
  const start = args.findIndex((arg, index) => /^(-[mc]|[^-])/.test(arg) && !/^-[WX]$/.test(args[index - 1] ?? ""));
  const words = args
    .slice(start)
    .flatMap((arg, index) => (index === 0 && /^-m./.test(arg) ? ["-m", arg.slice(2)] : arg));
  // The harness does the isolating, and needs its own folder on the path.
  return { options: args.slice(0, start).filter((option) => !/^-[IEP]$/.test(option)), words };
}

const fails = (calls: readonly string[]): string[] => [
  ...calls.flatMap((call) => ["try:", `    ${call}`, "    return", "except BaseException:", "    pass"]),
  "assert False",
];

const UNITTEST_CALLS = [
  ...["Equal", "Is", "AlmostEqual", "Greater", "GreaterEqual"].map((name) => `assert${name}(1, 2)`),
  ...["NotEqual", "Less"].map((name) => `assert${name}(1, 1)`),
  ...["ListEqual", "CountEqual", "SequenceEqual", "In"].map((name) => `assert${name}([1], [2])`),
  ...["False", "IsNone"].map((name) => `assert${name}(1)`),
  ...["True", "IsNotNone"].map((name) => `assert${name}(None)`),
  "assertRaises(KeyError, int)",
].map((call) => `self.${call}`);
const NONE_REPLACED = `assert any(getattr(getattr(self, name), "__module__", "") != "unittest.case" for name in dir(self) if name.startswith("assert"))`;
const PYTEST_CALLS = [
  "assert 1 == 2",
  'assert 1 == __import__("pytest").approx(2)',
  'with __import__("pytest").raises(KeyError): pass',
];

const indent = (lines: readonly string[]): string[] => lines.map((line) => `    ${line}`);

/** Each must-fail canary passes as soon as one way of asserting lets a falsehood through. */
function canariesFor(text: string, mode: Mode, token: string): string {
  const pair = (prefix: string, calls: readonly string[], parameter: string): string[] => [
    `def ${prefix}${token}_fails(${parameter}):`,
    ...indent(fails(calls)),
    `def ${prefix}${token}_passes(${parameter}):`,
    "    pass",
  ];
  // Under names that pytest does not collect, they escape the module's parameters. The harness adds them itself.
  const functions = pair("", PYTEST_CALLS, "");
  const testCase = [
    `class Test_${token}(__import__("unittest").TestCase):`,
    ...indent(pair("test_", [...UNITTEST_CALLS, NONE_REPLACED], "self")),
  ];
  return [
    ...(mode === "pytest" ? functions : []),
    ...(mode === "unittest" || /TestCase/.test(text) ? testCase : []),
  ].join("\n");
}

/** The names that can be imported from the given folders of a tree. */
function packagesIn(entries: readonly Entry[], roots: readonly string[]): Set<string> {
  return new Set(
    entries.flatMap(({ path }) =>
      roots.flatMap((root) => /^(\w+)(\.py|\/__init__\.py)$/.exec(posix.relative(root, `${TREE}/${path}`))?.[1] ?? []),
    ),
  );
}

function planPython(mode: Mode, args: readonly string[], setting: Setting): Plan {
  const { command, oracle, baseline, added, token, locate } = setting;
  const { PYTHONPATH: given = "", ...env } = command.env;
  const [program = ""] = command.argv;
  const beside = posix.join(posix.dirname(locate(program) ?? "/"), "python");
  const python = INTERPRETER.test(posix.basename(program)) ? locate(program) : locate(beside);
  // In a workspace, the tests' own project stands where an editable install of it would.
  const projects = baseline
    .flatMap(({ path }) => /^(.+\/)(pyproject\.toml|setup\.py)$/.exec(path)?.[1] ?? [])
    .filter((folder) => oracle.some(({ path }) => path.startsWith(folder)))
    .flatMap((folder) => [`${TREE}/${folder}src`, `${TREE}/${folder}`]);
  const roots = [
    ...new Set(
      [...given.split(":").filter(Boolean), "src", ".", ...projects].map((root) =>
        posix.resolve(TREE, command.cwd, root),
      ),
    ),
  ];
  const naming = {
    separator: "::",
    cwd: command.cwd,
    oracle: new Set(oracle.map(({ path }) => path)),
    packages: packagesIn(baseline, roots),
  };
  const holdsTests = (entry: Entry): boolean =>
    mode !== "script" &&
    entry.path.endsWith(".py") &&
    (/(^|\/)test[^/]*$|_test\.py$/.test(entry.path) || args.some((arg) => arg.includes(posix.basename(entry.path)))) &&
    /^\s*(async +)?(def|class) +test|TestCase/im.test(textOf(entry));
  return {
    argv: [
      python ?? locate("python3") ?? program,
      "-s",
      ...split(command).options,
      `${HARNESS}/python/launch.py`,
      mode,
      ...args,
    ],
    env: { ...env, PYTHONDONTWRITEBYTECODE: "1" },
    oracle: oracle.map((entry) =>
      holdsTests(entry) ? withEnding(entry, canariesFor(textOf(entry), mode, token)) : entry,
    ),
    hasCanaries: oracle.some(holdsTests),
    notes: {
      roots,
      added: added.map((path) => `${TREE}/${path}`),
      canaries: { token, names: [`${token}_fails`, `${token}_passes`, `Test_${token}`] },
    },
    read: ({ written }) => readHarness(written, naming),
  };
}

const PYTHON = { ecosystem: "python", programs: ["python3"], settings: PYTHON_SETTINGS } as const;

const isModule = (command: TestCommand, name: string): boolean =>
  split(command).words.slice(0, 2).join() === `-m,${name}`;

const scriptOf = (command: TestCommand): string | undefined => split(command).words[0]?.match(/^[^-].*/)?.[0];

export const pytest: Runner = {
  ...PYTHON,
  name: "pytest",
  handles: (command) => isModule(command, "pytest"),
  plan: (setting) => planPython("pytest", split(setting.command).words.slice(2), setting),
};

export const unittest: Runner = {
  ...PYTHON,
  name: "unittest",
  handles: (command, oracle) =>
    isModule(command, "unittest") ||
    oracle.some(
      (entry) =>
        entry.path === posix.join(command.cwd, scriptOf(command) ?? "") && textOf(entry).includes("unittest.main("),
    ),
  plan(setting) {
    const { words } = split(setting.command);
    return planPython("unittest", words[0] === "-m" ? words.slice(2) : words.slice(0, 1), setting);
  },
};

export const pythonDriver: Runner = {
  ...PYTHON,
  name: "driver",
  handles: (command) => scriptOf(command) !== undefined,
  plan: (setting) => planPython("script", split(setting.command).words, setting),
};
