import { expect, test } from "vitest";
import { blankPerl } from "../../../src/trace/scripts/perl/blank.ts";
import { traceStep } from "../../support/trace.ts";
import { describeLaunches, natures } from "./table.ts";

describeLaunches("Perl", {
  command: ["perl", "ci.pl"],
  file: "ci.pl",
  rows: [
    ["the status of system", "exit system('pytest', ('-q')) >> 8;", "gates"],
    ["the wait status of system", "exit system('pytest -q');", "lost status-dropped"],
    ["exec", "exec 'pytest', '-q';", "gates"],
    ["a pipe for the shell", "exit system('pytest | cat') >> 8;", "lost pipe"],
    ["a command in POD", "print 1;\n\n=pod\n\nexec 'pytest';\n\n=cut", "not run"],
  ],
});

test.each([
  ["$n = $#list; # exit", "$n = $#list;       "],
  ["s{a}{exit}g; $x / 2", '"        "g; $x / 2'],
  ["if (/#'/) { qx(ls) }", 'if ("  ") { `    ` }'],
  ["print <<END;\nexit\nEND\n$h{s} = -s $f", 'print "   ";\n    \n   \n$h{s} = -s $f'],
  ["print 'never closed", undefined],
])("blanks %j", (text, code) => {
  expect(blankPerl(text)).toBe(code);
});

const COUNT = "open(F, '<', 'README.md') or die; while (<F>) { $errors++ if /TODO/; }";
const [ASSERTION, UNKNOWN] = [["assertion/assertion gates"], ["unknown/opaque untraced"]];

test.each([
  ["a counter as the status", `${COUNT}\nexit $errors;`, ASSERTION],
  ["a condition after exit", `${COUNT}\nexit 1 if $errors;`, ASSERTION],
  ["a block that ends in exit", `${COUNT}\nif ($errors > 0) { print "no"; exit 1; }`, ASSERTION],
  ["die", `${COUNT}\ndie "found" if $errors;`, ASSERTION],
  ["a counter that nothing raises", `${COUNT}\nexit $problems;`, UNKNOWN],
  ["a verdict after the end", `${COUNT}\nexit 0;\nexit $errors;`, UNKNOWN],
  ["an exit on a further condition", `${COUNT}\nif ($errors) { exit 1 if $strict; }`, UNKNOWN],
  ["a status that END replaces", `${COUNT}\nEND { $? = 0 }\nexit $errors;`, UNKNOWN],
  ["a flag that may end it early", `${COUNT}\nif ($dry) { exit; }\nexit $errors;`, UNKNOWN, "--dry-run"],
  ["a writer's counter", `${COUNT}\nopen(O, '>', 'out.c');\nexit $errors;`, UNKNOWN],
  ["a count of something else", "for (keys %ENV) { $errors++ }\nexit $errors;", UNKNOWN],
  ["a rewrite", "use strict;\nopen(F, '<', 'README.md') or die 'exit 1';\nprint while <F>;", []],
  ["a module that is not known", "use Test::Pod;\nall_pod_files_ok();", UNKNOWN],
  ["a command whose output it reads", "print `make`;", UNKNOWN],
])("%s", (_, script, expected, args = "") => {
  expect(natures(traceStep(`perl todo.pl ${args}`, { "todo.pl": script, "README.md": "" }))).toEqual(expected);
});
