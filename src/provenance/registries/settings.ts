import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, parse, relative, resolve } from "node:path";
import { InputError } from "../../repo/errors.ts";
import type { Ecosystem, Package } from "../packages.ts";

const TIME_OUT_MS = 20_000;

/** The user's environment, less whatever the repository in `folder` may have put into it. */
function usersEnvironment(folder: string): NodeJS.ProcessEnv {
  const { env } = process;
  const isOutside = (path: string): boolean => isAbsolute(path) && relative(resolve(folder), path).startsWith("..");
  // `npx` and `npm run` hand a project's .npmrc on as variables.
  const isTainted =
    env.npm_execpath !== undefined &&
    [folder, env.npm_config_local_prefix ?? "."].some(
      (each) => resolve(each) !== homedir() && existsSync(join(each, ".npmrc")),
    );
  const kept = Object.entries(env).filter(([name]) => !(isTainted && name.startsWith("npm_config_")));
  return { ...Object.fromEntries(kept), PATH: env.PATH?.split(delimiter).filter(isOutside).join(delimiter) };
}

/** What a command prints; undefined if it is absent or fails. */
type Ask = (program: string, ...args: string[]) => string | undefined;

function npmRegistry(ask: Ask, name: string): string | undefined {
  const scope = /^@[^/]+/.exec(name)?.[0];
  // With --global, npm reads no project's .npmrc.
  const setting = (key: string): string | undefined =>
    /^https?:\S+/.exec(ask("npm", "config", "get", key, "--global") ?? "")?.[0];
  return (scope && setting(`${scope}:registry`)) ?? setting("registry");
}

function pipIndex(ask: Ask): string | undefined {
  if (process.env.PIP_INDEX_URL) return process.env.PIP_INDEX_URL;
  for (const pip of ["pip3", "pip"]) {
    const settings = ask(pip, "config", "list");
    if (settings === undefined) continue;
    const set = ["install", "global"].map((section) =>
      new RegExp(`^${section}\\.index-url='(.+)'`, "m").exec(settings),
    );
    // Only its help tells which index pip takes when none is set.
    return (
      set.find(Boolean) ??
      /--index-url <url>[^]*?\(default\s+(https?:[^\s)]+)/.exec(ask(pip, "install", "--help") ?? "")
    )?.[1];
  }
  return undefined;
}

const CLIENTS: Record<Ecosystem, string> = { npm: "npm", pypi: "pip" };

/** The address from which the user's own npm or pip would install a package. */
export function configuredRegistry({ ecosystem, name }: Package, folder: string): string {
  const env = { ...usersEnvironment(folder), COLUMNS: "1000" };
  const ask: Ask = (program, ...args) => {
    // On Windows npm is a batch file, which only a shell starts.
    const options = { cwd: parse(homedir()).root, env, timeout: TIME_OUT_MS, shell: process.platform === "win32" };
    const { status, stdout } = spawnSync(program, args, { ...options, encoding: "utf8" });
    return status === 0 ? stdout : undefined;
  };
  const address = ecosystem === "npm" ? npmRegistry(ask, name) : pipIndex(ask);
  if (address === undefined)
    throw new InputError(`${CLIENTS[ecosystem]} is absent or names no registry; give the address with \`--registry\``);
  return address;
}
