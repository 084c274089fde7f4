import { expect, test } from "vitest";
import { fates, traceStep } from "../../support/trace.ts";

const FILES = {
  "clicked.py": `import click, subprocess
@click.group()
def cli(): pass
@click.command("test")
@click.option("--strict", is_flag=True)
@click.pass_context
def run_tests(context, strict):
    status = subprocess.call(["pytest"])
    context.exit(status if strict else 0)
@cli.command()
def types(): subprocess.check_call(["mypy"])
cli.add_command(run_tests)
cli()
`,
  "typed.py": `import subprocess, typer
app = typer.Typer()
@app.command()
def test(strict: bool = typer.Option(False)): subprocess.run(["pytest"], check=strict)
@app.command()
def types(): subprocess.check_call(["mypy"])
app()
`,
  "fired.py": `import fire, subprocess
def test(strict=False): subprocess.run(["pytest"], check=strict)
def types(): subprocess.check_call(["mypy"])
fire.Fire({"test": test, "types": types})
`,
  "commanded.mjs": `import { program } from "commander"; import { execSync, spawnSync } from "child_process";
program.command("test").description("").option("--strict").action(({ strict }) => (strict ? execSync : spawnSync)("pytest"));
program.command("types").action(() => execSync("mypy"));
await program.parseAsync();
`,
  "yarged.mjs": `import yargs from "yargs"; import { execSync, spawnSync } from "child_process";
yargs(process.argv.slice(2))
  .command("test", "", (y) => y.option("strict", { type: "boolean" }), ({ strict }) => (strict ? execSync : spawnSync)("pytest"))
  .command({ command: "types", handler: () => execSync("mypy") })
  .help().argv;
`,
};

const COMMANDS = Object.keys(FILES).map((file) => `${file.endsWith(".py") ? "python" : "node"} ${file}`);

test.each(COMMANDS)("%s runs only the command that is asked for", (command) => {
  const outcomes = (args) => fates(traceStep(`${command} ${args}`, FILES)).map((fate) => fate.split(" ", 2).join(" "));
  expect(outcomes("types")).toEqual(["mypy gates"]);
  expect(outcomes("test --strict")).toEqual(["pytest gates"]);
  expect(outcomes("test")).toEqual(["pytest lost"]);
  expect(outcomes("other")).toEqual([`${command.split(" ")[0]} untraced`]);
});

test.each([
  ["the same tool", "subprocess.check_call(['pytest', '-v'])", ["pytest gates"]],
  ["another tool", "subprocess.check_call(['mypy'])", ["pytest untraced depends-on-unknown"]],
  ["no check", "subprocess.check_call(['ls'])", ["pytest lost status-dropped"]],
])("a failure that falls back on %s", (_, fallback, expected) => {
  const files = { "ci.py": `import subprocess\nif subprocess.call(['pytest']):\n    ${fallback}\n` };
  expect(fates(traceStep("python ci.py", files))).toEqual(expected);
});

test.each([
  ["has_docker.py", []],
  ["check_docs.py", ["python lost status-dropped"]],
])("the dropped status of %s", (name, expected) => {
  const files = {
    "ci.py": `import subprocess\nsubprocess.call(['python', '${name}'])\n`,
    [name]: "assert open('ci.py').read()\n",
  };
  expect(fates(traceStep("python ci.py", files))).toEqual(expected);
});

test.each([
  ["", "node lost status-dropped"],
  [".on('test:fail', () => { process.exitCode = 1 })", "node gates"],
])("node:test's run()%s", (listener, expected) => {
  const files = { "unit.mjs": `import { run } from 'node:test';\nrun()${listener}.pipe(process.stdout);\n` };
  expect(fates(traceStep("node unit.mjs", files))).toEqual([expected]);
});

test.each([
  "with (Path('a') / 'b').open() as file:",
  "with pair() as (first, second):",
  "match sys.argv and sys.argv[0]:\n  case str() | int():",
])("Python that the grammar lacks is read: %s", (head) => {
  const script = `import subprocess, sys\nfrom pathlib import Path\n${head}\n    subprocess.check_call(['pytest'])\n`;
  expect(fates(traceStep("python ci.py", { "ci.py": script }))).toEqual(["pytest gates"]);
});

test("a check that is raised on one path and dropped on another is in doubt", () => {
  const script =
    "import os, subprocess\nif os.getpid():\n    subprocess.check_call(['pytest'])\nelse:\n    subprocess.call(['pytest'])\n";
  expect(fates(traceStep("python ci.py", { "ci.py": script }))).toEqual(["pytest untraced depends-on-unknown"]);
});

test("many checks that end the script cost one pass", () => {
  const script = `import subprocess\n${Array.from({ length: 600 }, (_, index) => `subprocess.check_call(['mypy', 'p${index}'])\n`).join("")}`;
  expect(fates(traceStep("python ci.py", { "ci.py": script }))).toEqual(
    Array.from({ length: 600 }, () => "mypy gates"),
  );
});
