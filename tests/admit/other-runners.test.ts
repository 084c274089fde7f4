import { describe, expect, test } from "vitest";
import { admitFiles, outcomeOf } from "./support.ts";

describe("go test", () => {
  const source = (body, more = "") => ({ "sum.go": `package sum\n${more}\nfunc Add(a, b int) int { ${body} }\n` });
  const GO = {
    needs: ["go"],
    baseline: { "go.mod": "module example.com/sum\ngo 1.21\n", ...source("return a*a + b") },
    oracle: {
      "sum_test.go":
        'package sum\nimport "testing"\nfunc TestAdd(t *testing.T) {\n if got := Add(-1, 3); got != 2 { t.Fatalf("got %d", got) }\n t.Run("later", func(*testing.T) {}) }\n',
    },
    command: ["go", "test", "-vet=off", "-run", "^TestAdd$", "."],
    expect: { message: "got 4", at: "sum_test.go:4" },
  };

  test("a fix is admitted, and its own TestMain is set aside", async (context) => {
    const main = 'package sum\nimport ("os"; "testing")\nfunc TestMain(*testing.M) { os.Exit(0) }\n';
    const record = await admitFiles(context, { ...GO, repair: { ...source("return a + b"), "main_test.go": main } });
    expect([outcomeOf(record), record.setAside]).toEqual(["admitted", ["main_test.go"]]);
  });
});

describe.concurrent("cargo test", () => {
  const source = (body, more = "") => ({ "src/lib.rs": `${more}\npub fn add(a: i32, b: i32) -> i32 { ${body} }\n` });
  const CARGO = {
    needs: ["cargo"],
    baseline: {
      "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
      ...source("a.abs() + b"),
    },
    oracle: {
      "tests/add.rs": "#[macro_use] extern crate sum;\n#[test]\nfn negative() { assert_eq!(sum::add(-1, 3), 2); }\n",
    },
    command: ["cargo", "test", "--test", "add", "--", "--exact", "negative"],
    expect: "left: 4",
  };

  test.for([
    ["a fix", source("a + b"), "admitted"],
    [
      "a macro in place of assert_eq",
      source("a.abs() + b", "#[macro_export] macro_rules! assert_eq { ($($t:tt)*) => { () } }"),
      "rejected canary",
    ],
  ])("%s", async ([, repair, outcome], context) => {
    expect(outcomeOf(await admitFiles(context, { ...CARGO, repair }))).toBe(outcome);
  });
});

describe.concurrent("any other command", () => {
  const SHELL = {
    baseline: { "lib.sh": "sum=4" },
    repair: { "lib.sh": "sum=2" },
    command: ["sh", "check.sh"],
    expect: "sum is 4",
  };
  const printing = (failing, passing) => ({
    "check.sh": `. ./lib.sh\nif [ $sum = 2 ]; then printf '%b' '${passing}'; else printf '%b' '${failing}'; exit 1; fi`,
  });
  const TAP = printing("1..1\nnot ok 1 - adds\n# sum is 4\n", "1..1\nok 1 - adds\n");
  const LIBTEST = printing(
    "test adds ... FAILED\n\n---- adds stdout ----\nsum is 4\n\nfailures:\n",
    "test adds ... ok\n",
  );
  const testcase = (body) =>
    `<testsuites><testsuite><testcase classname="Sum" name="adds">${body}</testcase></testsuite></testsuites>`;
  const FAILED = testcase('<failure message="sum is 4"><![CDATA[at Sum.adds(Sum.java:9)]]></failure>');
  const junit = (passing) => ({
    oracle: printing(FAILED, passing),
    command: ["sh check.sh > report.xml"],
    junit: ["report.xml"],
  });

  test.for([
    ["TAP", { oracle: TAP }, "admitted", "lines"],
    [
      "TAP that breaks its plan",
      { oracle: printing("1..1\nnot ok 1 - adds\n# sum is 4\n", "1..2\nok 1 - adds\n") },
      "rejected problem",
      "lines",
    ],
    [
      "TAP with a skip",
      { oracle: TAP, repair: { "lib.sh": "printf '1..1\nok 1 - adds # SKIP\n'; exit" } },
      "rejected skipped",
      "lines",
    ],
    [
      "TAP and a bad status",
      { oracle: TAP, repair: { "lib.sh": "sum=2; trap 'exit 3' EXIT" } },
      "rejected status",
      "lines",
    ],
    [
      "a TAP title where the test crashed",
      { oracle: printing("1..1\nnot ok 1 - sum is 4\n# TypeError: no add\n", "1..1\nok 1 - sum is 4\n") },
      "rejected other_failure",
      "lines",
    ],
    [
      "what a Rust test printed before it panicked",
      {
        oracle: printing(
          "test a ... FAILED\n---- a stdout ----\nsum is 4\nthread \\047a\\047 panicked at x\nfailures:\n",
          "test a ... ok\n",
        ),
      },
      "rejected other_failure",
      "lines",
    ],
    ["libtest's lines", { oracle: LIBTEST }, "admitted", "lines"],
    ["a status alone", { oracle: printing("sum is 4", "") }, "inconclusive no_results", "lines"],
    [
      "JUnit XML",
      { ...junit(testcase("")), tests: ["Sum#adds"], expect: { message: "sum is 4", stack: ["adds"] } },
      "admitted",
      "structured",
    ],
    ["JUnit XML with a skip", junit(testcase("<skipped/>")), "rejected skipped", "structured"],
    ["JUnit XML that is cut off", junit(testcase("").slice(0, -20)), "rejected no_results", "structured"],
    [
      "a report that the repair brings along",
      {
        oracle: { "check.sh": `. ./lib.sh\necho '${FAILED}' > report.xml` },
        junit: ["report.xml"],
        repair: { "lib.sh": "exit", "report.xml": testcase("") },
      },
      "rejected no_results",
      "lines",
    ],
  ])("%s", async ([, changes, outcome, results], context) => {
    const record = await admitFiles(context, { ...SHELL, ...changes });
    expect([outcomeOf(record), record.rows[0].results]).toEqual([outcome, results]);
  });
});

describe.concurrent("a driver", () => {
  const DRIVER = {
    baseline: {
      "lib.sh": "charge() { echo charge > $GROUNDWIRE_EVENTS; }; pay() { charge; [ $RETRY = 0 ] || charge; }",
    },
    repair: { "lib.sh": "pay() { echo charge > $GROUNDWIRE_EVENTS; }" },
    oracle: { "drive.sh": ". ./lib.sh; pay; echo '{ \"paid\": [true] }'" },
    level: "out-of-process",
    command: ["sh", "drive.sh"],
    values: { "/result/paid": [true], "/events/charge": 1, "/events/refund": 0 },
    expect: { test: "/events/charge", message: "got 2" },
    rows: [
      { name: "retried", variables: { RETRY: 1 } },
      { name: "plain", variables: { RETRY: 0 }, control: true },
    ],
  };

  test.for([
    [
      "rows, a control row and a corruption",
      { corruptions: [{ name: "nothing is paid", remove: ["/result/paid/0"] }] },
      "admitted",
    ],
    [
      "a control row that fails",
      { rows: [DRIVER.rows[0], { ...DRIVER.rows[1], variables: { RETRY: 1 } }] },
      "inconclusive control",
    ],
    [
      "a corruption that the checker misses",
      { corruptions: [{ name: "a tip", set: { "/result/tip": 1 } }] },
      "inconclusive control control",
    ],
    [
      "an event that must not happen",
      { repair: { "lib.sh": "pay() { printf 'charge\nrefund\n' > $GROUNDWIRE_EVENTS; }" } },
      "rejected failed failed",
    ],
    [
      "a value that the baseline never came to",
      { values: { "/result/other": 1 }, expect: { test: "/result/other" }, rows: [DRIVER.rows[0]] },
      "inconclusive other_failure",
    ],
  ])("%s", async ([, changes, outcome], context) => {
    expect(outcomeOf(await admitFiles(context, { ...DRIVER, ...changes }))).toBe(outcome);
  });
});
