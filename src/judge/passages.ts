import { spanHolds } from "../audit/locations.ts";
import type { Edge, Span } from "../audit/report.ts";
import { orUndefined, type Repo } from "../repo/repo.ts";
import type { Location, Source } from "../repo/source.ts";
import { baseName, childPath } from "../repo/tree.ts";
import { clip } from "../report/terminal.ts";
import { findSecrets, MASK, maskSecrets } from "../secrets.ts";
import type { Env } from "../trace/call.ts";
import type { Check } from "../trace/trace.ts";
import { isKnown } from "../trace/value.ts";
import { resolvePath, Workspace } from "../trace/workspace.ts";

/** Lines that follow each other in a file. */
export interface Passage extends Location {
  readonly lines: readonly string[];
}

export interface Reading {
  readonly passages: readonly Passage[];
  /** False if the size limit cut the edge's own text, or a line that it runs. */
  readonly isWhole: boolean;
  /** The secrets that were seen, for masking where they stand without their names. */
  readonly secrets: readonly string[];
}

const MAX_CHARACTERS = 16_000;
const MAX_LINE = 1000;
const CONTEXT_LINES = 12;
const MAX_NAMED_FILES = 8;
/** The start of a file of data shows what it is. A script is sent whole. */
const DATA_LINES = 40;
export const DATA_FILE = /\.(jsonc?|jsonl|ya?ml|toml|ini|cfg|conf|xml|csv|tsv|sql|lock|txt|md|log)$/i;
/** Many letters and digits in a row may be a key of no known form. After `@` they are a pinned version. */
const RANDOM_WORD = /(?<![@a-z\d])(?=(?:[a-z]*\d){3})[a-z\d]{24}[a-z\d]*/gi;

/** A shorter secret, such as the password `test`, is also an ordinary word. */
const isTelling = (secret: string): boolean => secret.length >= 6 && isKnown(secret);

/** The values of the variables that hold a secret. */
export const secretsIn = (env: Env): string[] =>
  [...env].flatMap(([name, value]) => (isTelling(value) && findSecrets(`${name}=${value}`).length > 0 ? value : []));

const PRIVATE_NAME =
  /^\.?env(rc)?(\.|$)|\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate|kubeconfig)$|^id_[a-z\d]+$|^[._](npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)$|^\.?(secret|credential|password|token)s?$|(secret|credential|password|token)s?\.(json|ya?ml|toml|ini|txt|properties|xml)$/i;

const masked = ({ text }: Source) => ({
  lines: text.includes("\0") ? [] : maskSecrets(text).replaceAll(RANDOM_WORD, MASK).replace(/\n$/, "").split("\n"),
  secrets: findSecrets(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter(isTelling),
});

/** A file as it may leave the machine. One that is binary, or named for keys or ignored and not the edge's own, has no lines. */
export function sendable(repo: Repo, path: string, own: Location): ReturnType<typeof masked> {
  const isPrivate = path !== own.path && (PRIVATE_NAME.test(baseName(path)) || repo.isIgnored(path));
  return (isPrivate ? undefined : orUndefined(() => repo.parsed(path, masked))) ?? { lines: [], secrets: [] };
}

/** The files of the repository that a command names. A folder stands for its action or its Go program. */
function namedFiles(repo: Repo, { argv, cwd }: Check): string[] {
  const workspace = new Workspace(repo);
  return argv.flatMap((word, index) => {
    const path = workspace.repoPath(resolvePath(cwd, word.replace(/^-[\w-]+=/, "")));
    if (path === undefined) return [];
    const inside = (index === 0 ? ["action.yml", "action.yaml"] : ["main.go"]).map((name) => childPath(path, name));
    return [path, ...inside].filter((each) => repo.kind(each) === "file");
  });
}

function passagesOf(path: string, taken: ReadonlyMap<number, string>): Passage[] {
  const passages: { path: string; line: number; lines: string[] }[] = [];
  for (const [line, text] of [...taken].sort(([a], [b]) => a - b)) {
    const last = passages.at(-1);
    if (last && last.line + last.lines.length === line) last.lines.push(text);
    else passages.push({ path, line, lines: [text] });
  }
  return passages;
}

export const spanOf = ({ path, line, lines }: Passage): Span => ({ path, line, endLine: line + lines.length - 1 });

/** An edge's literal text and what these checks of it reach, the most telling first until the size limit is met. */
export function read(repo: Repo, { location: own }: Edge, checks: readonly Check[]): Reading {
  const hops = checks
    .flatMap<Location>(({ chain, fate }) => (fate.outcome === "untraced" ? [...chain, fate.doubt.at] : chain))
    .filter((at) => !spanHolds(own, at));
  const around = ({ path, line }: Location, margin: number): Span => ({
    path,
    line: line - margin,
    endLine: line + margin,
  });
  const named = [...new Set(checks.flatMap((check) => namedFiles(repo, check)))].slice(0, MAX_NAMED_FILES);
  const vital = [own, ...hops.map((at) => around(at, 0))];
  // The rest of the edge's own file is other edges, which were not asked about.
  const helpful = [
    ...hops.map((at) => around(at, CONTEXT_LINES)),
    ...named.map((path) => ({ path, line: 1, endLine: DATA_FILE.test(path) ? DATA_LINES : Infinity })),
  ].filter(({ path }) => path !== own.path);

  const taken = new Map<string, Map<number, string>>();
  let room = MAX_CHARACTERS;
  const take = ({ path, line: first, endLine }: Span): boolean => {
    const { lines } = sendable(repo, path, own);
    const ofFile = taken.get(path) ?? new Map<number, string>();
    taken.set(path, ofFile);
    let isWhole = lines.length > 0;
    for (let line = Math.max(1, first); line <= Math.min(endLine, lines.length); line++) {
      if (ofFile.has(line)) continue;
      const text = lines[line - 1] ?? "";
      room -= Math.min(text.length, MAX_LINE) + `${line}| \n`.length;
      if (room < 0) return false;
      ofFile.set(line, clip(text, MAX_LINE));
      isWhole &&= text.length <= MAX_LINE;
    }
    return isWhole;
  };
  const isWhole = vital.map(take).every(Boolean);
  helpful.forEach(take);

  const secrets = [
    ...[...taken.keys()].flatMap((path) => sendable(repo, path, own).secrets),
    ...checks.flatMap(({ env }) => secretsIn(env)),
  ];
  const distinct = [...new Set(secrets)];
  const passages = [...taken]
    .flatMap(([path, ofFile]) => passagesOf(path, ofFile))
    .map((passage) => ({ ...passage, lines: maskSecrets(passage.lines.join("\n"), distinct).split("\n") }));
  return { passages, isWhole, secrets: distinct };
}
