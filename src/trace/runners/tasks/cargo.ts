import type { Data } from "../../../repo/data.ts";
import type { Call } from "../../call.ts";
import defer * as xtask from "../../scripts/xtask/index.ts";
import type { Trace } from "../../trace.ts";
import { resolvePath } from "../../workspace.ts";
import { traceCargoMake } from "./cargo-make.ts";
import { wordsOf } from "./commands.ts";

/** An alias cannot replace one of these. */
const BUILT_IN = new Set([
  "add",
  "bench",
  "build",
  "check",
  "clean",
  "doc",
  "fetch",
  "fix",
  "install",
  "metadata",
  "package",
  "publish",
  "run",
  "rustc",
  "rustdoc",
  "test",
  "tree",
  "update",
]);

function findAlias(call: Call, name: string): Data | undefined {
  for (
    let folder = call.cwd;
    call.repoPath(folder) !== undefined && folder !== "/";
    folder = resolvePath(folder, "..")
  ) {
    const alias = call.data(`${folder}/.cargo/config.toml`)?.get("alias", name);
    if (alias) return alias;
  }
  return undefined;
}

/** Expands an alias. Cargo's own subcommands are the catalogue's. */
export function traceCargo(call: Call): Trace | undefined {
  const { args } = call;
  const index = args.findIndex(
    (arg, at) => !/^[+-]/.test(arg) && !/^(--color|--config|-Z|-C)$/.test(args[at - 1] ?? ""),
  );
  const name = args[index];
  if (name === undefined) return undefined;
  const alias = BUILT_IN.has(name) ? undefined : findAlias(call, name);
  const words = alias?.isList ? alias.texts() : wordsOf(alias?.text() ?? "");
  if (alias && words[0] !== name) return call.run(["cargo", ...args.toSpliced(index, 1, ...words)], { at: alias.at });
  return name === "make"
    ? traceCargoMake(call.with({ argv: ["cargo-make", ...args.slice(index + 1)] }))
    : xtask.traceXtask(call);
}
