import { expect, test } from "vitest";
import { fates, traceStep } from "../../support/trace.ts";

const files = {
  "go.mod": "module example.com/m\n",
  "a_test.go": "func TestParse(t *testing.T) {}",
  "Cargo.toml": '[package]\nname = "m"\n',
  "src/lexer.rs": "#[test] fn parses() {}",
  "a.test.js": 'test("Parses a list", () => {})',
  "tests/ATest.php": "function testParse() {}",
  "ATests.cs": "void Parses() {}",
  "CMakeLists.txt": "enable_testing()\nadd_test(NAME parse COMMAND a)\n",
};
const isEmptyRun = (command, more = {}) =>
  fates(traceStep(command, { ...files, ...more })).some((fate) => fate.endsWith("no-input"));

test.for([
  ["go test -run TestGone ./...", true],
  ["go test -run '^(TestGone|TestLost)$' ./...", true],
  ["go test -run 'TestGone|TestParse' ./...", false],
  ["go test -run 'Test.*Gone' ./...", false],
  ["go test -run TestGone -bench . ./...", false],
  ["go test -run NONE ./...", false],
  ["cargo test gone", true],
  ["cargo test lexer", false],
  ["cargo test --features gone -- --skip lost", false],
  ["cargo nextest run gone", false],
  ["jest -t gone", true],
  ["jest -t parses", false],
  ["vitest run -t gone", true],
  ["mocha --grep gone", true],
  ["mocha --grep gone --invert", false],
  ["phpunit --filter testGone", true],
  ["phpunit --filter testGone --fail-on-empty-test-suite", false],
  ["dotnet test --filter FullyQualifiedName~Gone", true],
  ["dotnet test --filter 'Category!=Gone'", false],
  ["cmake -B out; ctest --test-dir out -R gone", true],
  ["cmake -B out; ctest --test-dir out -R parse", false],
  ["cmake -B out; ctest --test-dir out -R gone --no-tests=error", false],
])("%s", ([command, expected]) => {
  expect(isEmptyRun(command)).toBe(expected);
});

test("a name that a macro may put together is not missed", () => {
  expect(isEmptyRun("cargo test gone", { "src/b.rs": "paste! { fn [<go ne>]() {} }" })).toBe(false);
});

test("a filter that is meant to match nothing is neither a test nor a false green", () => {
  expect(traceStep("phpunit --filter NO_TEST_JUST_AUTOLOAD", files).checks).toEqual([]);
});
