import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { sha256 } from "../repo/hashes.ts";
import {
  COMMON_TOOLCHAINS,
  type Dependencies,
  type Entry,
  findEnvironment,
  findToolchains,
  type Installation,
  installationsFor,
  prepareEnvironment,
  type Provision,
  provisionFor,
  requireEnvironment,
  type Sandbox,
} from "../sandbox/index.ts";
import { findProgram } from "../sandbox/paths.ts";
import { userPath } from "../user-folders.ts";
import type { TestCommand } from "./command.ts";
import { digestOf } from "./hashes.ts";
import { PROJECT_FILE } from "./project-files.ts";
import type { Runner } from "./runners/runner.ts";
import type { Spec } from "./spec.ts";

/** The one environment that both sides use. */
export interface Equipment {
  readonly origin: "given" | "prepared" | "machine";
  readonly folder?: string;
  readonly installations: readonly Installation[];
  readonly dependencies: readonly Dependencies[];
  readonly provisions: readonly Provision[];
  readonly locate: (program: string) => string | undefined;
  /** The programs that the commands name, by their paths. */
  readonly programs: readonly string[];
}

type Uses = readonly { command: TestCommand; runner: Runner }[];

/** Installs once for each set of lock files. A link to the folder is made last, and so shows that it is whole. */
export async function prepared(
  sandbox: Sandbox,
  files: readonly Entry[],
  installations: readonly Installation[],
  say: (text: string) => void,
): Promise<string> {
  const inputs = digestOf(files.filter(({ path }) => PROJECT_FILE.test(path))) + JSON.stringify(installations);
  const link = userPath("cache", "environments", sha256(inputs).slice(0, 24));
  if (!existsSync(link)) {
    mkdirSync(dirname(link), { recursive: true });
    const folder = mkdtempSync(`${link}-`);
    try {
      await prepareEnvironment(
        sandbox,
        files,
        join(folder, "environment"),
        ({ lockFile, command }) => say(`Installing from the baseline's ${lockFile}, with the network: ${command}`),
        installations,
      );
      symlinkSync(join(folder, "environment"), link);
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      // Another run was quicker.
      if (!existsSync(link)) throw error;
    }
  }
  return realpathSync(link);
}

export async function equip(
  spec: Spec,
  baseline: readonly Entry[],
  uses: Uses,
  sandbox: Sandbox,
  say: (text: string) => void,
): Promise<Equipment> {
  const isOwnInterpreter = uses.every(({ command }) => isAbsolute(command.argv[0] ?? ""));
  const installations = (
    spec.env === undefined && spec.prepare && !isOwnInterpreter ? installationsFor(baseline) : []
  ).filter(({ ecosystem }) => uses.some(({ runner }) => (runner.ecosystem ?? ecosystem) === ecosystem));
  const given = spec.env === undefined ? undefined : resolve(spec.folder, spec.env);
  const folder =
    given ?? (installations.length > 0 ? await prepared(sandbox, baseline, installations, say) : undefined);
  const dependencies = folder === undefined ? [] : (given ? requireEnvironment : findEnvironment)(folder);

  const ownFolders = dependencies.flatMap(({ path = [], mounts }) =>
    path.map((place) => (isAbsolute(place) ? place : join(mounts[0]?.from ?? "", ".bin"))),
  );
  const hasOwnPython = findProgram("python", ownFolders) !== undefined;
  const words = uses.flatMap(({ command: { argv, before }, runner }) => [
    ...before.join(" ").split(/[\s;&|()]+/),
    ...(/^(ba|da)?sh$/.test(argv[0] ?? "") ? argv.join(" ").split(/[\s;&|()]+/) : argv.slice(0, 1)),
    ...runner.programs,
  ]);
  const toolchains = await findToolchains(
    [...COMMON_TOOLCHAINS, ...words].filter(
      (name) => !findProgram(name, ownFolders) && !(hasOwnPython && name.startsWith("py")),
    ),
  );
  const locate = (program: string): string | undefined =>
    isAbsolute(program)
      ? findProgram(program, ["/"])
      : (findProgram(basename(program), ownFolders) ?? toolchains.programs.get(basename(program)));
  const byPath = words.filter((word) => isAbsolute(word) && locate(word));
  return {
    origin: given ? "given" : folder ? "prepared" : "machine",
    ...(folder && { folder: realpathSync(folder) }),
    installations,
    dependencies,
    provisions: [...dependencies, provisionFor(byPath), toolchains],
    locate,
    programs: [...new Set(words.flatMap((word) => locate(word) ?? []))],
  };
}
