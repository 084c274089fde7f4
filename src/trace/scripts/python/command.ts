import { baseName } from "../../../repo/tree.ts";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import type { CheckKind, Trace } from "../../trace.ts";
import { activity, allOf } from "../../trace.ts";
import { Unknown } from "../../value.ts";
import { isTooling, lookUp, smokeRun, traceFile, traceInline } from "../entry.ts";
import { purposeOf } from "../purpose.ts";
import { findModule, importRoots, isProjectName } from "./modules.ts";
import defer * as script from "./script.ts";

/** Modules of the standard library whose command line sets up, serves or prints. */
const PLUMBING_MODULES = new Set(
  "venv ensurepip site sysconfig platform zipfile tarfile gzip zipapp base64 uuid http.server pydoc timeit".split(" "),
);

/** The commands of setup.py and of Django's manage.py that check something. Others install, migrate or serve. */
const SETUP_CHECKS: Readonly<Record<string, CheckKind>> = {
  test: "test",
  pytest: "test",
  nosetests: "test",
  check: "lint",
  flake8: "lint",
  build: "compile",
  build_ext: "compile",
  build_sphinx: "docs",
  sdist: "package",
  bdist: "package",
  bdist_wheel: "package",
};
const DJANGO_PLUMBING =
  /^(migrate|makemigrations|showmigrations|collectstatic|compilemessages|makemessages|loaddata|dumpdata|flush|createsuperuser|createcachetable|runserver)$/;

function traceSetup(call: Call, args: readonly string[]): Trace {
  const kinds = args.flatMap((arg) => (Object.hasOwn(SETUP_CHECKS, arg) ? (SETUP_CHECKS[arg] ?? []) : []));
  if (kinds.length > 0) return allOf(kinds.map((kind) => call.check({ tool: "setuptools", kind })));
  const [command] = new Arguments(args).operands;
  if (command === undefined) return activity("bookkeeping", "setuptools", Unknown.repository);
  if (/^(install|develop|egg_info|clean|upload|register)$/.test(command)) return activity("provision", "setuptools");
  return call.unknown("unknown-task", `\`${command}\` is not a standard command of setup.py`);
}

function traceDjango(call: Call, [command = "", ...rest]: readonly string[]): Trace {
  if (command === "test") return call.check({ tool: "django", kind: "test" });
  if (command === "check") return call.check({ tool: "django", kind: "lint" });
  if (/^(makemigrations|migrate)$/.test(command) && rest.includes("--check"))
    return call.check({ tool: "django", kind: "drift" });
  if (DJANGO_PLUMBING.test(command)) return activity("provision", "django");
  return call.unknown("unknown-task", `\`${command}\` is not a standard command of Django`);
}

const isUncatalogued = ({ checks: [check] }: Trace): boolean =>
  check?.fate.outcome === "untraced" && check.fate.doubt.code === "unknown-command" && check.chain.length <= 1;

function traceModule(call: Call, name: string, args: readonly string[]): Trace {
  // A file in the working folder comes before any installed module of its name.
  const nearby = `${name.replaceAll(".", "/")}.py`;
  if (call.kind(nearby) === "file" && (nearby === `${name}.py` || isTooling(nearby)))
    return traceFile(call, nearby, args, script.tracePython);
  if (PLUMBING_MODULES.has(name)) return activity("provision", name);
  if (name === "django") return traceDjango(call, args);
  if (name === "cProfile" || name === "pdb")
    return call.run(["python", ...new Arguments(args, { valued: ["-o", "-s"], stopAtOperand: true }).operands]);
  let installed = call.run([name, ...args]);
  if (isUncatalogued(installed) && name.includes("_")) installed = call.run([name.replaceAll("_", "-"), ...args]);
  if (!isUncatalogued(installed)) return installed;
  const own = findModule(call, importRoots(call), name, "__main__.py");
  if (own === undefined) return isProjectName(call, name.split(".")[0] ?? "") ? smokeRun(call) : installed;
  const trace = traceFile(call, own, args, script.tracePython);
  const isChore = isTooling(call.repoPath(own) ?? "") || purposeOf(own, []) === "chore";
  return trace.checks.length > 0 || isChore ? trace : smokeRun(call);
}

export function readPython(call: Call): Trace {
  // `-c` and `-m` end the interpreter's own options, so what follows their value is the program's.
  const { args } = call;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const [, mode, attached] = /^-[bBdEiIOPqRsSuvx]*([cmWX])(.*)$/s.exec(arg) ?? [];
    const value = mode === undefined ? "" : attached || (args[++index] ?? "");
    const rest = args.slice(index + 1);
    if (mode === "m") return traceModule(call, value, rest);
    if (mode === "c") return traceInline(call, value, rest, script.tracePython);
    if (/^(-VV?|--version|-h|--help|-0p?|--list)$/.test(arg)) return lookUp(call);
    if (arg === "-") return traceInline(call, call.stdin, rest, script.tracePython);
    if (/^-OO?$/.test(arg))
      return readPython(call.with({ argv: call.argv.toSpliced(index + 1, 1), env: [["PYTHONOPTIMIZE", "1"]] }));
    if (arg.startsWith("-")) continue;
    if (baseName(arg) === "setup.py" && call.source(arg)?.text.includes("setup(") !== false)
      return traceSetup(call, rest);
    if (baseName(arg) === "manage.py" && call.source(arg)?.text.includes("django") !== false)
      return traceDjango(call, rest);
    return traceFile(call, call.kind(arg) === "folder" ? `${arg}/__main__.py` : arg, rest, script.tracePython);
  }
  return traceInline(call, call.stdin, [], script.tracePython);
}
