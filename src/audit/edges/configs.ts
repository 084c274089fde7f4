import type { Tool } from "../../catalog/entry.ts";
import { TOOLS } from "../../catalog/index.ts";
import { append } from "../../collections.ts";
import type { Data } from "../../repo/data.ts";
import { UnreadableFile } from "../../repo/errors.ts";
import { orUndefined, type Repo } from "../../repo/repo.ts";
import { formatLocation } from "../../repo/source.ts";
import { configPlaces, namesIn } from "../../trace/tools/index.ts";
import type { CheckKind } from "../../trace/trace.ts";
import { MANIFEST } from "../boundary/profile.ts";
import { classify } from "../classify.ts";
import { distinctLocations, plainLocation, wholeFile } from "../locations.ts";
import type { Edge, Span } from "../report.ts";
import { code, listOf, shortLocation } from "../wording.ts";
import { unknownEdge } from "./gates.ts";
import type { Ids } from "./ids.ts";
import type { TracedStep } from "./steps.ts";

/** A file or table that configures a checking tool. */
interface Configuration {
  readonly location: Span;
  readonly title: string;
  /** Several tools may read one file, as tsc and vue-tsc do. */
  readonly tools: Set<string>;
  /** The part of the tool that it is for, as `[tool.ruff.format]` is. */
  readonly kind: CheckKind | undefined;
}

const toolsOf = (entry: Tool): string[] =>
  entry.tool ? [entry.tool] : namesIn(entry.commands).map((command) => command.replace(/ .*/, ""));

const hasHeader = ({ span }: Data): boolean => span.file.text[span.start] === "[" && span.start === span.valueStart;

/** A table and the tables below it that have a header of their own, the deepest name for each header last. */
function tablesFrom(data: Data, keys: readonly string[]): [Data, readonly string[]][] {
  const below = data.isList
    ? data.items().map((item) => [item, keys] as const)
    : data.entries().map(([key, item]) => [item, [...keys, key]] as const);
  return [
    [data, keys],
    ...below.flatMap(([item, path]) =>
      hasHeader(item) && typeof item.value === "object" ? tablesFrom(item, path) : [],
    ),
  ];
}

function findConfigurations(repo: Repo, steps: readonly TracedStep[]): Configuration[] {
  const found = new Map<string, Configuration>();
  const add = (location: Span, title: string, tools: readonly string[], kind?: CheckKind): void => {
    const key = formatLocation(location);
    found.set(key, { location, title, kind, tools: new Set([...(found.get(key)?.tools ?? []), ...tools]) });
  };
  const atRoot = new Set(orUndefined(() => repo.tree.list("")));
  for (const entry of TOOLS.flat()) {
    if (!entry.kind || entry.basis) continue;
    for (const { file, table } of configPlaces(entry)) {
      if (!atRoot.has(file.split("/", 1)[0] ?? "") || repo.kind(file) !== "file") continue;
      if (table.length === 0 && !MANIFEST.test(file)) add(wholeFile(repo, file), file, toolsOf(entry));
      const data = table.length > 0 ? orUndefined(() => repo.data(file))?.get(...table) : undefined;
      for (const [each, keys] of data ? tablesFrom(data, table) : []) {
        const part = keys[table.length];
        add(
          { ...plainLocation(each.at), endLine: each.endLine },
          `[${keys.join(".")}]`,
          toolsOf(entry),
          part === "format" || part === "lint" ? part : undefined,
        );
      }
    }
  }
  const listed = new Set([...found.values()].map(({ location }) => location.path));
  for (const { tool, controls = [] } of steps.flatMap(({ edge }) => edge.checks)) {
    for (const { path, role, exists } of controls) {
      if (exists && (role === "hook" || role === "configuration") && !listed.has(path) && !MANIFEST.test(path))
        add(wholeFile(repo, path), path, [tool]);
    }
  }
  return [...found.values()];
}

const MAX_USERS = 3;

const SHARED_FILES = ["pyproject.toml", "package.json"];

/** A file that would hold tools' settings, if it could be read. */
function unreadableEdges(repo: Repo, ids: Ids): Edge[] {
  return SHARED_FILES.flatMap((path) => {
    try {
      repo.data(path);
      return [];
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      const argument = `The settings in it cannot be read: ${error.message}.`;
      return unknownEdge({
        id: ids.forEdge(path, path),
        kind: "tool_config",
        location: wholeFile(repo, path),
        title: path,
        producer: "not established",
        argument,
      });
    }
  });
}

export function configEdges(repo: Repo, steps: readonly TracedStep[], ids: Ids): Edge[] {
  const byTool = new Map<string, { step: TracedStep; check: TracedStep["sightings"][number]["check"] }[]>();
  for (const step of steps) for (const { check } of step.sightings) append(byTool, check.tool, { step, check });
  const readable = findConfigurations(repo, steps).map(({ location, title, tools, kind }): Edge => {
    const users = [...tools]
      .flatMap((tool) => byTool.get(tool) ?? [])
      .filter(({ check }) => (kind ?? check.kind) === check.kind);
    const verdict = classify(
      users.map(({ check }) => check),
      [],
    );
    const [first = ""] = tools;
    const name = code(`${users[0]?.check.tool ?? first}${kind === "format" ? " format" : ""}`);
    const places = distinctLocations(
      users
        .filter(({ check }) => verdict.class !== "anchored" || check.fate.outcome === "gates")
        .map(({ step }) => step.edge.location),
    );
    const argument =
      users.length === 0
        ? `It configures ${name}, which no traced CI step runs as a check.`
        : `It configures ${name}, and takes the class of that check in ${listOf(places.map(shortLocation), MAX_USERS)}.`;
    return {
      id: ids.forEdge(location.path, title),
      kind: "tool_config",
      location,
      title,
      ...verdict,
      producer: users.length === 0 ? name : verdict.producer,
      argument,
      evidence: [plainLocation(location), ...places.slice(0, MAX_USERS)],
      decidedBy: "trace",
      checks: [],
    };
  });
  return [...readable, ...unreadableEdges(repo, ids)];
}
