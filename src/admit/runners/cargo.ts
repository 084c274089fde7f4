import { posix } from "node:path";
import type { Entry } from "../../sandbox/index.ts";
import { Arguments } from "../../trace/arguments.ts";
import { readLibtestJson } from "../results/libtest.ts";
import { type Runner, textOf, withEnding } from "./runner.ts";

export const CARGO_SETTINGS = /(^|\/)(Cargo\.(toml|lock)|rust-toolchain(\.toml)?|\.cargo(\/.*)?)$/;

const TARGETS = ["--test", "--bin", "--example", "--bench"];
const VALUED = [
  ...TARGETS,
  "-p",
  "--package",
  "-F",
  "--features",
  "--manifest-path",
  "--target",
  "--profile",
  "-j",
  "--jobs",
  "--exclude",
  "--color",
  "--config",
];
/** libtest prints JSON only where unstable options are allowed. As the runner, `env` allows them to the tests alone. */
const ALLOW_JSON = `target.'cfg(all())'.runner=["env","RUSTC_BOOTSTRAP=1"]`;

/** A crate can export macros of these names, and a test file's `use` then brings them in. */
const canaries = (token: string): string => `#[test]
fn ${token}_fails() {
    let calls: [fn(); 3] = [|| assert!(false), || assert_eq!(1, 2), || assert_ne!(1, 1)];
    if calls.iter().all(|call| ::std::panic::catch_unwind(*call).is_err()) { ::std::panic!("as it must") }
}
#[test]
fn ${token}_passes() {}`;

const holdsTests = (entry: Entry): boolean => entry.path.endsWith(".rs") && /#\[[\w:]*test\b/.test(textOf(entry));

export const cargoTest: Runner = {
  name: "cargo test",
  ecosystem: "rust",
  programs: ["rustc"],
  settings: CARGO_SETTINGS,
  handles: ({ argv: [program = "", verb] }) => posix.basename(program) === "cargo" && verb === "test",
  plan({ command, oracle, token }) {
    const [program = "", , ...args] = command.argv;
    const cargo = new Arguments(args, { valued: VALUED });
    const libtest = new Arguments(cargo.rest, { valued: ["--skip", "--test-threads", "--format", "--color"] });
    const files = oracle.filter(holdsTests);
    const names = new Set(files.flatMap((entry) => textOf(entry).match(/(?<=\bfn )\w+/g) ?? []));
    const modules = ["", ...files.map(({ path }) => `${posix.basename(path, ".rs")}::`)];
    const canaryFilters = modules.flatMap((module) => [`${module}${token}_fails`, `${module}${token}_passes`]);
    const own = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
    return {
      argv: [
        [program, "test", "--config", ALLOW_JSON, ...own],
        cargo.has("--no-fail-fast") ? [] : ["--no-fail-fast"],
        // Doctests are run by rustdoc, which would refuse the format.
        cargo.has(...TARGETS, "--lib", "--tests", "--bins", "--all-targets") ? [] : ["--tests"],
        ["--", ...cargo.rest.filter((arg) => !/^--no-?capture$/.test(arg)), "-Zunstable-options", "--format=json"],
        cargo.operands.length + libtest.operands.length > 0 ? canaryFilters : [],
      ].flat(),
      env: { CARGO_NET_OFFLINE: "true", ...command.env },
      oracle: oracle.map((entry) => (holdsTests(entry) ? withEnding(entry, canaries(token)) : entry)),
      hasCanaries: files.length > 0,
      read: ({ stdout }) => ({
        tests: readLibtestJson(stdout, (name) => names.size === 0 || names.has(name)),
        problems: [],
      }),
    };
  },
};
