import { expect, test } from "vitest";
import { fates, traceStep } from "../support/trace.ts";

const FILES = {
  "src/a.go": "package a\n",
  "go.mod": "module a\n",
  "README.md": "# a\n",
  "golden.txt": "1\n",
  VERSION: "1\n",
};

test.for([
  ["grep -q usage README.md", ["grep gates"]],
  ["! grep -rn TODO src", ["grep gates"]],
  ["! grep -rn TODO src; echo clean", ["grep lost negation"]],
  ["if grep -rn TODO src; then exit 1; fi", ["grep gates"]],
  ["grep -rn TODO src && exit 1; true", ["grep gates"]],
  ['die() { echo "$1"; exit 1; }; grep -q usage README.md || die missing', ["grep gates"]],
  ["if grep -q TODO src/a.go; then found=1; fi; echo; exit ${found:-0}", ["grep gates"]],
  ["set +e; grep -rn TODO src; if [ $? -eq 0 ]; then exit 1; fi", ["grep gates"]],
  ['if grep -rn TODO src; then echo "::error::found"; fi', ["grep lost condition"]],
  ["test -f README.md", ["test gates"]],
  ['[ -z "$(git status --porcelain)" ]', ["test gates"]],
  ['if [[ -n "$(git diff)" ]]; then echo dirty; exit 1; fi', ["test gates"]],
  ["git diff --exit-code", ["git gates"]],
  ["git diff --exit-code || true", ["git lost or-fallback"]],
  ["git add -A; git diff --exit-code", ["git lost no-input"]],
  ["git add -A; git diff --cached --exit-code", ["git gates"]],
  ["diff golden.txt <(cat VERSION)", ["diff gates"]],
  ["curl -fsS https://example.com/data.json | jq -e '.count > 5'", ["jq gates"]],
  ["curl --fail http://localhost:8080/health", ["curl gates"]],
  ["curl http://localhost:8080/health", ["curl lost http-status"]],
  ['test -z "$(gofmt -l .)"', ["gofmt gates"]],
  ['files=$(gofmt -l . | grep -v vendor || true); if [ -n "$files" ]; then exit 1; fi', ["gofmt gates"]],
  ['[ "$(gofmt -l . | wc -l)" -eq 0 ]', ["gofmt gates"]],
  ["gofmt -l . | (! grep .)", ["gofmt gates"]],
  ["diff <(gofmt -l .) /dev/null", ["gofmt gates"]],
  ["gofmt -l . > out; test ! -s out", ["gofmt gates"]],
  ["gofmt -l .", ["gofmt lost lists-only"]],
  [
    "pytest | tee log; grep -q collected log",
    ["pytest untraced depends-on-unknown", "grep untraced verdict-from-output"],
  ],
])("is a check: %s", ([step, expected]) => expect(fates(traceStep(step, FILES))).toEqual(expected));

test.for([
  'if [ -z "$TOKEN" ]; then exit 1; fi',
  'version=$(cat VERSION); [ -n "$version" ] || exit 1',
  "version=$(grep version README.md | cut -d' ' -f2)",
  "if grep -q beta VERSION; then echo beta; else echo stable; fi",
  "if ! git diff --quiet; then git commit -am update; git push; fi",
  "git diff --quiet origin/main...HEAD -- docs || echo changed",
  "[ -f VERSION ] || exit 1",
  "curl -fsSL https://example.com/install.sh | sh",
  "curl -fLO https://example.com/tool.tgz; echo 'abc  tool.tgz' | sha256sum -c",
  "until curl -s http://localhost:8080/health; do sleep 1; done",
  "command -v jq > /dev/null || exit 1",
  "rm -rf build || true",
])("is plumbing: %s", (step) => expect(fates(traceStep(step, FILES))).toEqual([]));
