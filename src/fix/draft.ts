import { diffArrays } from "diff";
import { type Audit, examine } from "../audit/index.ts";
import { linesOf } from "../audit/locations.ts";
import type { Edge, Finding } from "../audit/report.ts";
import type { Location } from "../repo/source.ts";
import type { Tree } from "../repo/tree.ts";
import type { Reviser } from "../trace/reviser.ts";
import { editBytes } from "./bytes.ts";
import type { Edit } from "./edit.ts";

/** The files to repair. */
export interface Original {
  readonly tree: Tree;
  /** The path of the file that `path` names once links are followed. */
  realPath(path: string): string;
}

/** The repository with some repairs laid over it, and its audit. Nothing is written. */
export class Draft {
  readonly audit: Audit;
  private readonly tree: Tree;

  constructor(
    private readonly original: Original,
    private readonly reviser: Reviser | undefined,
    /** By real path. */
    readonly changed: ReadonlyMap<string, Buffer> = new Map(),
  ) {
    const { tree } = original;
    this.tree = {
      kind: (path) => tree.kind(path),
      list: (folder) => tree.list(folder),
      read(path) {
        // Reading comes first, as it is what refuses a link that leaves the repository.
        const bytes = tree.read(path);
        return changed.get(original.realPath(path)) ?? bytes;
      },
    };
    this.audit = examine(this.tree, { reviser });
  }

  with(path: string, edits: readonly Edit[]): Draft {
    const bytes = editBytes(Buffer.from(this.tree.read(path)), edits);
    return new Draft(this.original, this.reviser, new Map(this.changed).set(this.original.realPath(path), bytes));
  }
}

type LineSpan = readonly [first: number, last: number];

/** For each old line, the new lines that it may have become. */
function followLines(before: readonly string[], after: readonly string[]): LineSpan[] {
  const spans: LineSpan[] = [];
  const changes = diffArrays([...before], [...after]);
  let next = 1;
  for (const [index, { count, added, removed }] of changes.entries()) {
    const following = changes[index + 1];
    const replacements = !removed ? count : following?.added ? following.count : 0;
    for (let line = 0; line < count && !added; line++)
      spans.push(replacements === count ? [next + line, next + line] : [next, next + Math.max(0, replacements - 1)]);
    if (!removed) next += count;
  }
  return spans;
}

/**
 * Tells what the edges and findings of one draft have become in a later one. Ids will not do: that of a step without a
 * name is made of its command, which a repair changes.
 */
export class Succession {
  private readonly spans = new Map<string, LineSpan[]>();

  constructor(
    readonly before: Audit,
    readonly after: Audit,
  ) {}

  edge(old: Edge): Edge | undefined {
    const alike = this.after.report.edges.filter(
      ({ kind, job, location }) => kind === old.kind && job === old.job && this.becomes(old.location, location),
    );
    return alike.find(({ id }) => id === old.id) ?? alike[0];
  }

  finding(old: Finding): Finding | undefined {
    const oldEdge = this.before.report.edges.find(({ id }) => id === old.edge);
    const edge = oldEdge && this.edge(oldEdge);
    const alike = this.after.report.findings.filter(
      (each) => each.rule === old.rule && each.edge === edge?.id && this.becomes(old.location, each.location),
    );
    return alike.find(({ message }) => message === old.message) ?? alike[0];
  }

  private becomes({ path, line }: Location, later: Location): boolean {
    if (path !== later.path) return false;
    const spans = this.spans.get(path) ?? followLines(linesOf(this.before.repo, path), linesOf(this.after.repo, path));
    this.spans.set(path, spans);
    const [first, last] = spans[line - 1] ?? [line, line];
    return first <= later.line && later.line <= last;
  }
}
