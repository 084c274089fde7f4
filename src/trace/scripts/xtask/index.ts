import { posix } from "node:path";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import type { Trace } from "../../trace.ts";
import { apply } from "../engine/calls.ts";
import { evaluate } from "../engine/evaluate.ts";
import type { Run } from "../engine/run.ts";
import { Scope } from "../engine/scope.ts";
import { Study } from "../engine/study.ts";
import { bag, cell, literal, native, NIL, numberOf, type Value } from "../engine/values.ts";
import { Clap, type Declared } from "./clap.ts";
import { type Crate, readCrate } from "./crate.ts";
import type { Shape } from "./items.ts";
import { isVariant, rust } from "./library.ts";
import { lowerModule } from "./lower.ts";

/** A class for a type, with one of its own for each variant. */
function declare(run: Run, shape: Shape, types: Declared[]): Declared {
  const type = bag({}, { isClass: true, lineage: [shape.name] });
  const declared = { shape, type };
  for (const { name } of shape.variants)
    type.fields.set(name, cell(bag({}, { isClass: true, lineage: [name], parents: [type] })));
  if (/derive\([^)]*\b(Parser|StructOpt)\b/.test(shape.attributes)) {
    const parse = cell(native((_, { at }) => new Clap(run, types, at).parse(declared, run.study.entry.args)));
    for (const name of ["parse", "try_parse", "from_args"]) type.fields.set(name, parse);
  }
  types.push(declared);
  return declared;
}

/** `use` is not followed: a name that its own module lacks is the first of that name in the crate. */
function runCrate(run: Run, crate: Crate): Value {
  const types: Declared[] = [];
  const share = ({ names }: Scope): void => {
    for (const [name, held] of names) if (!run.globals.names.has(name)) run.globals.names.set(name, held);
  };
  const scoped = crate.modules.map((module) => {
    const scope = new Scope(
      run.globals,
      new Map(module.shapes.map((shape) => [shape.name, cell(declare(run, shape, types).type)])),
    );
    run.globals.names.set(`%mod ${module.name}`, cell(bag({}, { fields: scope.names, lineage: ["module"] })));
    share(scope);
    return { module, scope };
  });
  for (const { module, scope } of scoped) {
    run.source = module.source;
    evaluate(
      run,
      run.call.repo.remember(lowerModule, module.source.locate(0).path, () => lowerModule(crate, module)),
      scope,
    );
    share(scope);
  }
  const main = run.globals.find("main");
  const result = apply(run, main && run.read(main), [], run.call);
  return run.forOptions(result, (option) =>
    run.branch(
      isVariant(run, option, "Err"),
      () => literal(1),
      () => (numberOf(option) === undefined ? NIL : option),
    ),
  );
}

/** The folder of the workspace member with this name. */
function findMember(call: Call, name: string): string | undefined {
  const root = posix.dirname(call.findUp("Cargo.lock") ?? call.findUp("Cargo.toml") ?? `${call.cwd}/Cargo.toml`);
  const base = call.repoPath(root) ?? "";
  const members = call.data(`${root}/Cargo.toml`)?.get("workspace", "members")?.texts() ?? [];
  const folders = [name, ...members].flatMap((member) => call.repo.glob(posix.join(base, member)));
  return folders.find((folder) => call.repo.data(`${folder}/Cargo.toml`)?.get("package", "name")?.text() === name);
}

const VALUED = [
  "-p",
  "--package",
  "--bin",
  "--manifest-path",
  "--profile",
  "--target",
  "--target-dir",
  "-F",
  "--features",
  "--config",
];

/** `cargo run` of a crate that holds a project's tasks. Undefined for any other call of cargo. */
export function traceXtask(call: Call): Trace | undefined {
  const args = new Arguments(call.args.slice(call.args.findIndex((arg) => arg === "run" || arg === "r") + 1), {
    valued: VALUED,
    stopAtOperand: true,
  });
  const manifest = args.value("--manifest-path");
  const name = args.value("-p", "--package", "--bin");
  if (!/xtask/.test(`${name} ${manifest}`)) return undefined;
  const folder = manifest === undefined ? findMember(call, name ?? "") : call.repoPath(posix.dirname(manifest));
  const source = folder === undefined ? undefined : call.repo.source(posix.join(folder, "src/main.rs"));
  if (folder === undefined || !source)
    return call.unknown("missing-file", "the xtask crate's `src/main.rs` is not in the repository", "xtask");
  const crate = readCrate(call.repo, folder);
  const home = posix.join(call.cwd, posix.relative(call.repoPath() ?? "", folder));
  const inCrate = call.with({
    env: [
      ["CARGO", "cargo"],
      ["CARGO_MANIFEST_DIR", home],
    ],
  });
  const trace = new Study(inCrate, rust(), { source, file: `${home}/src/main.rs`, args: args.words }).trace((run) =>
    runCrate(run, crate),
  );
  // Rust's libraries are barely modelled, so to have seen nothing is not to know that nothing is checked.
  if (trace.checks.length > 0 || trace.activities.length > 1) return trace;
  return call.unknown("unsupported-syntax", "no command that the xtask launches was found", "xtask");
}
