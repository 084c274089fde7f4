import { expect, test } from "vitest";
import { MemoryTree } from "../../../src/repo/memory-tree.ts";
import { Repo } from "../../../src/repo/repo.ts";
import { Call } from "../../../src/trace/call.ts";
import { traceXtask } from "../../../src/trace/scripts/xtask/index.ts";
import { StepTracer } from "../../../src/trace/tracer.ts";
import { Workspace, WORKSPACE_ROOT } from "../../../src/trace/workspace.ts";
import { fates } from "../../support/trace.ts";

function trace(args, main, others = {}) {
  const tree = new MemoryTree({
    "Cargo.toml": '[workspace]\nmembers = ["tools/*"]\n',
    "tools/xtask/Cargo.toml": '[package]\nname = "xtask"\n',
    "tools/xtask/src/main.rs": main,
    ...others,
  });
  const tracer = new StepTracer(new Workspace(new Repo(tree)), "linux", () => false);
  const argv = `cargo run --package xtask -- ${args}`.split(" ");
  return traceXtask(new Call(tracer, argv, WORKSPACE_ROOT, new Map(), { path: "step", line: 1 }));
}

test.each([
  ['Command::new("pytest").status()?;', ["pytest lost status-dropped"]],
  [
    'let status = Command::new("pytest").args(["-q"]).status()?; if !status.success() { bail!("no") }',
    ["pytest gates"],
  ],
  ['assert!(Command::new("pytest").spawn().unwrap().wait().unwrap().success());', ["pytest gates"]],
  ['duct::cmd!("pytest", "-q").run()?;', ["pytest gates"]],
  ['let _ = duct::cmd!("pytest").run();', ["pytest lost status-dropped"]],
  ['duct::cmd!("pytest").unchecked().run()?;', ["pytest lost status-dropped"]],
  ['let tool = "pytest"; cmd!(sh, "{tool} -q").run()?;', ["pytest gates"]],
  [
    'match std::env::args().nth(1).as_deref() { Some("a") => cmd!("mypy").run()?, Some("b") => cmd!("pytest").run()?, _ => bail!("?") };',
    ["pytest gates"],
  ],
  ["other_crate::go()?;", ["xtask untraced unsupported-syntax"]],
])("%s", (body, expected) => {
  expect(fates(trace("b", `use std::process::Command;\nfn main() -> Result<()> {\n${body}\nOk(())\n}\n`))).toEqual(
    expected,
  );
});

const MAIN = `mod style;
#[derive(Parser)]
struct Args { #[command(subcommand)] task: Task }
#[derive(Subcommand)]
enum Task { UnitTests, #[command(alias = "f")] Format(style::Format), Each { tool: Tool } }
#[derive(ValueEnum)]
enum Tool { Pytest, Mypy }
fn main() -> Result<()> {
  match Args::parse().task {
    Task::UnitTests => launch(vec!["pytest"]),
    Task::Format(format) => format.run(),
    Task::Each { tool } => launch(vec![match tool { Tool::Pytest => "pytest", Tool::Mypy => "mypy" }]),
  }
}
fn launch(words: Vec<&str>) -> Result<()> { duct::cmd("env", words).run()?; Ok(()) }
`;
const STYLE = `#[derive(clap::Args)]
pub struct Format { #[arg(long)] check: bool }
impl Format {
  pub fn run(self) -> Result<()> {
    let mut words = vec!["black", "."];
    if self.check { words.push("--check"); }
    crate::launch(words)
  }
}
`;

test.each([
  ["unit-tests", ["pytest gates"]],
  ["format --check", ["black gates"]],
  ["f", ["black lost rewrites"]],
  ["each mypy", ["mypy gates"]],
  ["absent", ["xtask untraced unknown-task"]],
])("clap reads `%s`", (args, expected) => {
  expect(fates(trace(args, MAIN, { "tools/xtask/src/style.rs": STYLE }))).toEqual(expected);
});
