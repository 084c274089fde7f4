import fc from "fast-check";

/*
 * Random CI steps made of shell idioms, scripts, make and npm. Each holds exactly one check, `pytest`, and succeeds
 * when that does. A program is a tree: every node wraps the text of the one below it.
 */

const ANY_SHELL = [
  (x) => `${x}; true`,
  (x) => `true; ${x}`,
  (x) => `${x}; echo done`,
  (x) => `${x} && echo ok`,
  (x) => `${x} && echo ok; echo end`,
  (x) => `true && ${x}`,
  (x) => `true && ${x}; true`,
  (x) => `${x} || true`,
  (x) => `${x} || echo failed`,
  (x) => `${x} || exit`,
  (x) => `${x} || exit 3`,
  (x) => `${x} || exit 0`,
  (x) => `${x} || false`,
  (x) => `${x} || { echo failed; exit; }`,
  (x) => `${x} || { echo failed; exit $?; }`,
  (x) => `${x} || { echo failed; exit 1; }`,
  (x) => `${x} && echo ok || echo failed`,
  (x) => `${x} && echo ok || exit 1`,
  (x, n) => `rc${n}=0; ${x} || rc${n}=$?; echo after; exit $rc${n}`,
  (x, n) => `rc${n}=0; ${x} || rc${n}=$?; [ $rc${n} -eq 0 ]`,
  (x, n) => `rc${n}=0; ${x} || rc${n}=$?; echo $rc${n}`,
  (x, n) => `${x}; rc${n}=$?; echo after; exit $rc${n}`,
  (x, n) => `${x}; echo after; rc${n}=$?; exit $rc${n}`,
  (x, n) => `${x} || bad${n}=1; if [ -n "$bad${n}" ]; then exit 1; fi`,
  (x, n) => `${x} && good${n}=1; test "$good${n}" = 1`,
  (x, n) => `n${n}=0; ${x} || n${n}=$((n${n} + 1)); [ $n${n} -lt 1 ] || exit 1`,
  (x) => `${x}; if [ $? -ne 0 ]; then exit 1; fi`,
  (x) => `${x}; case $? in 0) echo ok;; *) exit 2;; esac`,
  (x) => `${x} | cat`,
  (x) => `${x} 2>&1 | tee /dev/null`,
  (x) => `true | ${x}`,
  (x) => `${x} > /dev/null`,
  (x) => `( ${x} )`,
  (x) => `( ${x}; true ); true`,
  (x) => `( set -e; ${x}; true ) || exit 1`,
  (x) => `{ ${x}; true; } || exit 1`,
  (x) => `if ${x}; then echo ok; fi`,
  (x) => `if ${x}; then echo ok; else exit $?; fi`,
  (x) => `if ${x}; then echo ok; else echo failed; fi`,
  (x) => `if ! ${x}; then exit 1; fi`,
  (x) => `if ! ${x}; then exit $?; fi`,
  (x) => `if true; then ${x}; fi`,
  (x) => `! ${x}; true`,
  (x) => `while ${x}; do break; done`,
  (x) => `case a in a) ${x};; esac`,
  (x) => `set +e; ${x}; true`,
  (x) => `set +e; ${x}`,
  (x) => `set -e; ${x}; true`,
  (x, n) => `set +e; ${x}; rc${n}=$?; set -e; exit $rc${n}`,
  (x, n) => `f${n}() { ${x}; }; f${n}`,
  (x, n) => `f${n}() { ${x}; true; }; f${n}; true`,
  (x, n) => `f${n}() { ${x}; true; }; f${n} || exit 1`,
  (x, n) => `f${n}() { ${x} || return 1; true; }; if ! f${n}; then exit 1; fi`,
  (x, n) => `f${n}() { ${x}; return 0; }; f${n}`,
  (x, n) => `f${n}() { local v; v=$( ${x} ); }; f${n}`,
  (x, n) => `f${n}() { local v="$( ${x} )"; }; f${n}`,
  (x) => `echo "$( ${x} )"`,
  (x) => `v=$( ${x} )`,
  (x) => `v=$( ${x}; true )`,
  (x) => `v=$( ${x} ); true`,
  (x) => `v=$( ${x} ) true`,
  (x) => `export V="$( ${x} )"`,
  (x) => `for w in $( ${x} ); do true; done`,
  (x) => `${x} & wait`,
  (x) => `${x} & wait $!`,
  (x, n) => `${x} & a${n}=$!; true & b${n}=$!; wait $a${n} $b${n}`,
  (x, n) => `${x} & a${n}=$!; true & b${n}=$!; wait $a${n} || exit 1; wait $b${n}`,
  (x) => `trap 'echo bye' EXIT; ${x}`,
  (x) => `trap 'exit 0' EXIT; ${x}`,
  (x) => `trap 'echo bye; exit $?' EXIT; ${x}`,
  (x) => `trap 'rc=$?; echo bye; exit $rc' EXIT; ${x}`,
  (x, n) => `for i${n} in 1 2; do ${x}; done`,
  (x, n) => `for i${n} in 1 2; do ${x} && break; true; done`,
  (x, n) => `for i${n} in 1 2; do ${x} && exit 0; done; exit 1`,
  (x, n) => `for i${n} in 1 2; do ${x} && break; if [ $i${n} = 2 ]; then exit 1; fi; done`,
  (x, n) => `t${n}=0; until ${x}; do t${n}=$((t${n} + 1)); [ $t${n} -lt 2 ] || exit 1; done`,
  (x, n) => `t${n}=0; while [ $t${n} -lt 2 ]; do ${x} && break; t${n}=$((t${n} + 1)); done`,
  (x, n) => `b${n}=0; echo a | while read l; do ${x} || b${n}=1; done; exit $b${n}`,
  (x) => `${x}; exit 0`,
];

const BASH_ONLY = [
  (x) => `set -o pipefail; ${x} | cat`,
  (x) => `set +o pipefail; ${x} | cat; exit \${PIPESTATUS[0]}`,
  (x) => `set +o pipefail; ${x} | cat; echo after; exit \${PIPESTATUS[0]}`,
  (x) => `cat <( ${x} )`,
  (x) => `shopt -s inherit_errexit; v=$( ${x}; true )`,
  (x) => `declare v=$( ${x} )`,
  (x) => `trap 'exit 0' ERR; ${x}; true`,
  (x) => `trap 'echo failed' ERR; ${x}`,
  (x) => `trap 'exit 1' ERR; ${x}; true`,
  (x, n) => `e${n}=(); ${x} || e${n}+=(one); [[ \${#e${n}[@]} -eq 0 ]]`,
  (x, n) => `n${n}=0; ${x} || ((++n${n})); if (( n${n} > 0 )); then exit 1; fi`,
  (x, n) => `for ((i${n} = 0; i${n} < 2; i${n}++)); do ${x} && break; done`,
  (x, n) => `b${n}=0; while read l; do ${x} || b${n}=1; done <<< a; exit $b${n}`,
];

const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const recipe = (text) => text.replaceAll("$", "$$$$");

const script = (dialect, head, start, end = "") => ({
  dialect,
  call(body, n, files) {
    files[`s${n}.sh`] = `${head}\n${body}\n`;
    return `${start}s${n}.sh${end}`;
  },
});

const make = (dialect, write, flags = "") => ({
  dialect,
  call(body, n, files) {
    files[`m${n}.mk`] = write(recipe(body));
    return `make -s ${flags}-f m${n}.mk`;
  },
});

const npm = (scripts) => ({
  dialect: "sh",
  call(body, n, files) {
    const all = { ...JSON.parse(files["package.json"] ?? "{}").scripts, ...scripts(`t${n}`, body) };
    files["package.json"] = JSON.stringify({ name: "sample", scripts: all }, undefined, 2);
    return `npm run -s t${n}`;
  },
});

/** Ways to put a program behind one command. An undefined dialect is the caller's. */
const LAYERS = [
  script("bash", "#!/bin/bash", "./"),
  script("bash", "#!/bin/bash -e", "./"),
  script("bash", "#!/bin/bash -e", "bash "),
  script("bash", "#!/usr/bin/env bash\nset -eo pipefail", "./"),
  script("bash", "", "timeout 60 bash -e "),
  script("sh", "#!/bin/sh", "env A=1 ./"),
  script("sh", "#!/bin/sh\nset -e", "./"),
  script("sh", "", "dash -e "),
  script("sh", "#!/bin/sh", "find . -maxdepth 0 -exec ./", " {} \\;"),
  script("sh", "#!/bin/sh", "find . -maxdepth 0 -exec ./", " {} +"),
  script(undefined, "", ". ./"),
  { dialect: "bash", call: (body) => `bash -c ${quote(body)}` },
  { dialect: "sh", call: (body) => `sh -ec ${quote(body)}` },
  { dialect: "sh", call: (body) => `{ echo a | xargs sh -c ${quote(body)}; }` },
  { dialect: undefined, call: (body) => `eval ${quote(body)}` },
  make("sh", (line) => `all:\n\t${line}\n\t@echo end\n`),
  make("sh", (line) => `all:\n\t-${line}\n`),
  make("sh", (line) => `all: first\n\t@echo end\nfirst:\n\t@${line}\n`),
  make("sh", (line) => `all:\n\t${line}\n`, "-i "),
  make("sh", (line) => `.ONESHELL:\nall:\n\t${line}\n\ttrue\n`),
  make("sh", (line) => `.POSIX:\nall:\n\t${line}; true\n`),
  make("bash", (line) => `SHELL := bash\n.SHELLFLAGS := -eo pipefail -c\nall:\n\t${line}\n`),
  npm((name, body) => ({ [name]: body })),
  npm((name, body) => ({ [`pre${name}`]: body, [name]: "echo main" })),
];

const SHELLS = [
  { argv: ["bash", "-e"], options: { dialect: "bash", errexit: true } },
  { argv: ["bash", "-eo", "pipefail"], options: { dialect: "bash", errexit: true, pipefail: true } },
  { argv: ["bash"], options: { dialect: "bash" } },
  { argv: ["dash", "-e"], options: { dialect: "sh", errexit: true } },
];

const pick = fc.noBias(fc.nat(9999));
const idioms = fc.noBias(fc.array(pick, { maxLength: 2 }));

function build({ shell, top, layers }) {
  const files = {};
  let serial = 0;
  const isOneCommand = (text) => !/[;&|]/.test(text.replace(/'[^']*'|\\./g, ""));
  const wrap = (text, choices, dialect) =>
    choices.reduce((inner, choice) => {
      const pool = dialect === "bash" ? [...ANY_SHELL, ...BASH_ONLY] : ANY_SHELL;
      return pool[choice % pool.length](
        isOneCommand(inner) && !/^(!|\w+=)/.test(inner) ? inner : `{ ${inner}; }`,
        ++serial,
      );
    }, text);
  const body = ([first, ...rest], choices, dialect) => {
    if (!first) return wrap("pytest", choices, dialect);
    const layer = LAYERS[first.kind % LAYERS.length];
    return wrap(layer.call(body(rest, first.idioms, layer.dialect ?? dialect), ++serial, files), choices, dialect);
  };
  const { argv, options } = SHELLS[shell % SHELLS.length];
  return { step: body(layers, top, options.dialect), files, argv, interpreter: { language: "shell", ...options } };
}

const program = fc
  .record({
    shell: pick,
    top: idioms,
    layers: fc.noBias(fc.array(fc.record({ kind: pick, idioms }), { maxLength: 3 })),
  })
  .map(build);

export const samplePrograms = (seed, count) => fc.sample(program, { seed, numRuns: count });
