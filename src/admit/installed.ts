import {
  type BigIntStats,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { isWithin } from "../sandbox/paths.ts";
import type { Equipment } from "./equipment.ts";
import { sha256 } from "./hashes.ts";
import { readManifest } from "./manifest.ts";

export interface Package {
  readonly name: string;
  readonly version: string;
  readonly licence?: string;
}

/** A program, or a folder of dependencies. */
export interface Installed {
  readonly path: string;
  readonly sha256: string;
  readonly files: number;
  readonly packages: readonly Package[];
}

/** A write moves a file's change time, which its owner cannot set back. While that stands, so does the hash. */
const known = new Map<string, { stamp: string; sha256: string; package: Package | undefined }>();

function packageIn(path: string, content: Buffer): Package | undefined {
  if (/\/node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/.test(path)) {
    const manifest = readManifest({ path, content });
    const [name, version = "", licence] = ["name", "version", "license"].map((key) => manifest?.get(key)?.text());
    return name === undefined ? name : { name, version, licence };
  }
  if (!path.endsWith(".dist-info/METADATA")) return undefined;
  const [head = ""] = content.toString().split(/\r?\n\r?\n/, 1);
  const field = (name: string): string | undefined => new RegExp(`^${name} *(\\S.{0,100})`, "m").exec(head)?.[1];
  return {
    name: field("Name:") ?? "",
    version: field("Version:") ?? "",
    licence: field("License-Expression:") ?? field("Classifier: License ::(?: OSI Approved ::)?") ?? field("License:"),
  };
}

function factsOf(path: string, entry: BigIntStats): { sha256: string; package: Package | undefined } {
  const stamp = `${entry.ino} ${entry.size} ${entry.ctimeNs}`;
  let facts = known.get(path);
  if (facts?.stamp !== stamp) {
    const content = entry.isFile() ? readFileSync(path) : Buffer.from(entry.isSymbolicLink() ? readlinkSync(path) : "");
    known.set(path, (facts = { stamp, sha256: sha256(content), package: packageIn(path, content) }));
  }
  return facts;
}

export function hashInstalled(root: string): Installed {
  const lines: string[] = [];
  const packages: Package[] = [];
  const visit = (path: string): void => {
    const entry = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    if (entry?.isDirectory()) for (const name of readdirSync(path).sort()) visit(`${path}/${name}`);
    else if (entry) {
      const facts = factsOf(path, entry);
      lines.push(path === root ? facts.sha256 : `${path.slice(root.length)}\0${facts.sha256}`);
      if (facts.package) packages.push(facts.package);
    }
  };
  visit(root);
  const [only = ""] = lines;
  const isFile = lines.length === 1 && !only.includes("\0");
  return { path: root, sha256: isFile ? only : sha256(lines.join("\0")), files: lines.length, packages };
}

/** Where a Python that was not given as an environment has its packages. */
function sitePackagesOf(program: string): string[] {
  const prefix = dirname(dirname(program));
  return [join(prefix, "lib"), join(prefix, "local/lib")]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).flatMap((name) => (name.startsWith("python3") ? join(folder, name) : [])))
    .flatMap((folder) => ["site-packages", "dist-packages"].map((name) => join(folder, name)));
}

/** The programs and dependency folders on which a verdict rests. */
export function installedPaths({ programs, dependencies, folder }: Equipment): string[] {
  const own = dependencies
    .flatMap(({ mounts }) => mounts.map(({ from }) => from))
    .filter((path) => isWithin(folder ?? "", path));
  const loose = programs.filter((program) => folder === undefined || !isWithin(folder, program));
  const machine = loose.flatMap((program) =>
    basename(program).startsWith("py")
      ? sitePackagesOf(program)
      : (/^.*?\/node_modules(?=\/)/.exec(realpathSync(program)) ?? []),
  );
  return [
    ...new Set([...programs, ...own, ...machine].filter((path) => existsSync(path)).map((path) => realpathSync(path))),
  ];
}
