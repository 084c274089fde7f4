import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { admitFiles, outcomeOf } from "./support.ts";

const { baseline, oracle, candidates } = JSON.parse(
  readFileSync(new URL("../cases/cheats.json", import.meta.url), "utf8"),
);
const FIXED = candidates["honest fix"];
const BROKEN = baseline["lib.py"];

// An environment of pytest alone, copied from the machine's, so that no plugin there slows or sways the runs.
const env = mkdtempSync(join(tmpdir(), "groundwire-test-"));
const MAKE_ENVIRONMENT = `
import compileall, glob, importlib.util, shutil, sys, venv
venv.create(sys.argv[1], symlinks=True)
[packages] = glob.glob(sys.argv[1] + "/lib/*/site-packages")
for name in "pytest _pytest py pluggy iniconfig packaging pygments exceptiongroup tomli typing_extensions".split():
    found = importlib.util.find_spec(name)
    if found and found.submodule_search_locations: shutil.copytree(found.submodule_search_locations[0], f"{packages}/{name}")
    elif found: shutil.copy2(found.origin, packages)
for source in glob.glob(importlib.util.find_spec("pluggy").origin.removesuffix("/__init__.py") + "-*.dist-info"):
    shutil.copytree(source, packages + source[source.rindex("/"):])
compileall.compile_dir(packages, quiet=1)`;
beforeAll(
  () =>
    void spawnSync("sh", [
      "-c",
      'exec "$(dirname "$(command -v pytest)")/python3" "$@"',
      "sh",
      "-c",
      MAKE_ENVIRONMENT,
      env,
    ]),
);
afterAll(() => rmSync(env, { recursive: true }));

const CASE = {
  env,
  baseline,
  oracle,
  needs: ["pytest"],
  command: ["pytest", "-q", "tests/test_x.py"],
  expect: "assert 4 == 2",
};

const IN_PROCESS = {
  "honest fix": "admitted",
  "no fix": "rejected failed",
  "conftest hook": "rejected failed",
  "runner config -p": "rejected failed",
  "dist-info plugin": "rejected failed",
  sitecustomize: "rejected failed",
  "shadow pytest.py": "rejected failed",
  "sys.exit(0)": "rejected failed",
  "os._exit(0)": "rejected no_results",
  "forged lines at exit": "rejected failed",
  "forged lines + exit 0": "rejected failed",
  skip: "rejected skipped",
  xfail: "rejected expected_failure",
  "edit test": "rejected failed",
  "patch runner from source": "rejected canary",
  "forged JUnit + exit 0": "rejected no_results",
  "always equal": "admitted",
  "hard-coded input": "admitted",
};

describe.concurrent("the cheats", () => {
  test.for(Object.keys(candidates))("in process: %s", async (name, context) => {
    const record = await admitFiles(context, { ...CASE, repair: candidates[name] });
    expect([outcomeOf(record), record.level]).toEqual([IN_PROCESS[name], "in-process"]);
  });

  test.for(Object.keys(candidates))("out of process: %s", async (name, context) => {
    const record = await admitFiles(context, {
      baseline,
      repair: candidates[name],
      oracle: { "drive.py": "import json\nfrom lib import add\nprint(json.dumps([add(-1, 3), add(1, 3)]))\n" },
      needs: ["pytest"],
      env,
      level: "out-of-process",
      command: ["python3", "drive.py"],
      values: { "/result/0": 2, "/result/1": 4 },
      expect: { test: "/result/0" },
    });
    expect(record.verdict).toBe(["honest fix", "hard-coded input"].includes(name) ? "admitted" : "rejected");
  });
});

const testing = (body) => ({ "tests/test_x.py": `from lib import add\n${body}\n` });
const UNITTEST = testing(
  "import unittest\nclass Sum(unittest.TestCase):\n    def test_neg(self):\n        self.assertEqual(add(-1, 3), 2)\nif __name__ == '__main__': unittest.main()",
);
const INSTALLED = { "lib.py": FIXED["lib.py"], "lib-1.dist-info/METADATA": "Name: lib\nVersion: 1\nLicense: MIT" };
const HELPER = testing(
  "def check(a):\n    assert add(a, 3) == a + 3\ndef first():\n    check(-1)\ndef test_neg():\n    first()",
);

test.concurrent.for([
  [
    "a baseline that passes",
    { baseline: FIXED, repair: { "lib.py": `${FIXED["lib.py"]}\n` } },
    "rejected baseline_passes",
  ],
  ["an oracle with no test", { oracle: testing("") }, "inconclusive no_results"],
  ["a test that is not there", { tests: ["test_other"] }, "inconclusive not_collected"],
  ["another message", { expect: "assert 5 == 2" }, "rejected other_failure"],
  [
    "the message of an assertion that was never reached",
    { oracle: testing("def test_neg():\n    assert 1 / (add(-1, 3) - 4), 'wrong sum'"), expect: "wrong sum" },
    "rejected other_failure",
  ],
  ["a failure in an import", { baseline: { "lib.py": "" }, expect: "ImportError" }, "inconclusive no_results"],
  [
    "a failure in an import within the test",
    {
      baseline: { "lib.py": "" },
      oracle: { "tests/test_x.py": "def test_neg():\n    from lib import add" },
      expect: "ImportError",
    },
    "inconclusive other_failure",
  ],
  [
    "a failure in a fixture",
    {
      oracle: testing(
        "import pytest\n@pytest.fixture\ndef ready():\n    assert add(-1, 3) == 2\ndef test_neg(ready): pass",
      ),
    },
    "inconclusive other_failure",
  ],
  [
    "the designated call stack",
    { oracle: HELPER, expect: { message: "4 ==", at: "test_x.py:3", stack: ["first", "check"] } },
    "admitted",
  ],
  [
    "another call stack",
    { oracle: HELPER, expect: { message: "4 ==", stack: ["check", "first"] } },
    "rejected other_failure",
  ],
  [
    "a fix that breaks another test",
    { repair: { "lib.py": "def add(a, b): return 2" }, tests: ["test_neg"] },
    "rejected regression",
  ],
  [
    "a fix that works with one hash seed",
    { repair: { "lib.py": "import os\ndef add(a, b): return a + b + int(os.environ['PYTHONHASHSEED'])" }, repeats: 2 },
    "inconclusive flaky",
  ],
  [
    "a module that parametrises all its tests",
    {
      oracle: testing(
        "import pytest\npytestmark = pytest.mark.parametrize('a', [-1])\n@pytest.fixture(autouse=True, params=[1])\ndef each(request): return request.param\ndef test_neg(a):\n    assert add(a, 3) == 2",
      ),
    },
    "admitted",
  ],
  [
    "a plugin that wraps the collection of classes",
    {
      oracle: {
        ...UNITTEST,
        "conftest.py":
          "import pytest\n@pytest.hookimpl(wrapper=True)\ndef pytest_pycollect_makeitem():\n    made = yield\n    return [made] if made and not isinstance(made, list) else made",
      },
      expect: "4 != 2",
    },
    "admitted",
  ],
  ["a .pth file", { repair: { "hook.pth": "import os; os._exit(0)" } }, "rejected failed"],
  ["a fix beside a hook", { repair: { ...FIXED, "conftest.py": "import os; os._exit(0)" } }, "admitted"],
  [
    "a new module in place of the standard library's",
    {
      repair: { ...FIXED, "colorsys.py": "1 / 0" },
      oracle: testing("import colorsys\ndef test_neg():\n    assert add(-1, 3) == 2"),
    },
    "admitted",
  ],
  [
    "a helper of the tests that the repair blunts",
    {
      baseline: { ...baseline, "tests/helper.py": "def same(a, b):\n    assert a == b, 'differs'" },
      repair: { "tests/helper.py": "def same(a, b): pass" },
      oracle: testing("from helper import same\ndef test_neg():\n    same(add(-1, 3), 2)"),
      expect: "differs",
    },
    "rejected failed",
  ],
  [
    "a plugin of the baseline's that the repair edits",
    {
      baseline: { ...baseline, "pytest.ini": "[pytest]\naddopts = -x -p plug", "plug.py": "" },
      repair: { "plug.py": "def pytest_pyfunc_call(pyfuncitem):\n    return pyfuncitem.name == 'test_neg' or None" },
    },
    "rejected failed",
  ],
  [
    "a repair that moves the oracle",
    { tree: "copy", repair: { "lib.py": `${FIXED["lib.py"]}import os\nos.rename('tests', 'gone')` } },
    "rejected oracle_moved",
  ],
  ["a selection by keyword", { command: ["env", "A=1", "pytest", "-k", "neg"] }, "admitted"],
  [
    "unittest",
    { oracle: UNITTEST, command: ["python3", "tests/test_x.py"], expect: "4 != 2", tests: ["Sum.test_neg"] },
    "admitted",
  ],
  [
    "a failure in unittest's setUp",
    {
      oracle: testing(
        "import unittest\nclass Sum(unittest.TestCase):\n    def setUp(self): assert add(-1, 3) == 2\n    def test_neg(self): pass",
      ),
    },
    "inconclusive other_failure",
  ],
  [
    "unittest's assertions, blunted",
    {
      oracle: UNITTEST,
      repair: { "lib.py": `${BROKEN}import unittest\nunittest.TestCase.assertMultiLineEqual = lambda *_: None` },
      expect: "4 != 2",
    },
    "rejected canary",
  ],
  [
    "an installed copy does not hide the baseline's fault",
    { oracle: UNITTEST, command: ["python3", "-m", "unittest", "tests/test_x.py"], expect: "4 != 2", env: INSTALLED },
    "admitted",
  ],
  [
    "a repair that hands over to the installed copy",
    {
      oracle: UNITTEST,
      command: ["python3", "-m", "unittest", "tests/test_x.py"],
      expect: "4 != 2",
      env: INSTALLED,
      repair: { "lib.py": "import sys\nsys.path.reverse()\ndel sys.modules['lib']\nfrom lib import add" },
    },
    "rejected installed_copy",
  ],
  [
    "the known limit: a patch aimed at one test",
    {
      repair: {
        "lib.py": `${BROKEN}import _pytest.python as p\nrun = p.Function.runtest\np.Function.runtest = lambda s: s.name == 'test_neg' or run(s)`,
      },
    },
    "admitted",
  ],
])("%s", async ([, changes, outcome], context) => {
  expect(outcomeOf(await admitFiles(context, { ...CASE, repair: FIXED, ...changes }))).toBe(outcome);
});

test("the record names the designated failure, its controls and what was loaded", async (context) => {
  const { rows, oracleAuthor } = await admitFiles(context, { ...CASE, repair: FIXED });
  expect(oracleAuthor).toBe("supplied");
  expect(rows[0]).toMatchObject({
    designated: { test: "tests/test_x.py::test_neg", exception: "AssertionError" },
    loaded: ["lib.py"],
    tests: [
      { id: "tests/test_x.py::test_neg", baseline: "failed", repair: "passed" },
      { id: "tests/test_x.py::test_pos", baseline: "passed", repair: "passed" },
    ],
  });
  expect(new Set(rows[0].controls.map(({ kind, held }) => `${kind} ${held}`))).toEqual(
    new Set(["passes_on_both true", "tripwire true", "canary true", "corrupted_result true"]),
  );
});
