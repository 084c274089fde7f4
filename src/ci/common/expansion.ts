import type { Data } from "../../repo/data.ts";
import { UnreadableFile } from "../../repo/errors.ts";
import { MAX_ALIAS_NODES, MAX_CALL_DEPTH } from "../../repo/limits.ts";
import { display } from "../../trace/value.ts";
import { crossProduct } from "../matrix.ts";
import type { OutsidePart, Pipeline, Reading, Unread } from "../pipeline.ts";
import { siteOf } from "./steps.ts";

/** What one include, template or command costs, in nodes, beside the nodes that it holds. */
const CALL_COST = 40;

/** Each step and leg is traced later, which is far more work than reading it. */
export const STEP_COST = 20;
const LEG_COST = 200;

/** Each outermost part, such as a job, may expand to the limit, for as long as this lasts. */
const RESERVE = 10 * MAX_ALIAS_NODES;

class Overflow extends UnreadableFile {}

export const malformed = ({ at }: Data, reason: string): UnreadableFile => new UnreadableFile(at.path, reason, at.line);

/** Bounds the work of unfolding a pipeline's includes and templates, and collects what could not be read. */
export class Expansion {
  private reserve = RESERVE;
  private budget = MAX_ALIAS_NODES;
  private readonly active: string[] = [];
  private readonly unread: Unread[] = [];
  private readonly outside: OutsidePart[] = [];

  spend(where: Data, nodes = 1): void {
    this.budget -= nodes;
    if (this.budget < 0) throw this.overflow(where, "it expands past 1,000,000 nodes");
  }

  /** The legs of a matrix, paid for before they are made. */
  matrix<T>(where: Data, axes: readonly (readonly [string, readonly T[]])[]): Map<string, T>[] {
    this.spend(
      where,
      axes.reduce((cost, [, values]) => cost * Math.max(1, values.length), LEG_COST),
    );
    return crossProduct(axes);
  }

  isInside(name: string): boolean {
    return this.active.includes(name);
  }

  /** Unfolds something that may call itself, for as long as the depth limit allows. */
  descend<T>(name: string, where: Data, unfold: () => T): T {
    if (this.active.length >= MAX_CALL_DEPTH) {
      throw this.overflow(where, `\`${name}\` is nested over ${MAX_CALL_DEPTH} deep`);
    }
    this.spend(where, CALL_COST);
    this.active.push(name);
    try {
      return unfold();
    } finally {
      this.active.pop();
    }
  }

  /** Unfolds something that must not lead back to itself. */
  enter<T>(name: string, where: Data, unfold: () => T): T {
    if (this.isInside(name)) throw malformed(where, `\`${name}\` leads back to itself`);
    return this.descend(name, where, unfold);
  }

  /** Reads one part. If it cannot be read, that is noted and the caller goes on without it. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      // An overflow belongs to the outermost part: going on inside it would only overflow again.
      if (!(error instanceof UnreadableFile) || (error instanceof Overflow && this.active.length > 0)) throw error;
      this.noteUnread(error);
      return undefined;
    } finally {
      if (this.active.length === 0) this.refill();
    }
  }

  noteUnread({ path, line, reason }: UnreadableFile): void {
    this.unread.push({ path, line, reason: display(reason) });
  }

  noteOutside(where: Data, keyword: string, name: string): void {
    this.outside.push({ ...siteOf(where, keyword, name), name: display(name) });
  }

  reading(pipelines: readonly Pipeline[]): Reading {
    return { pipelines, unread: distinct(this.unread), outside: distinct(this.outside) };
  }

  private refill(): void {
    const left = Math.max(0, this.budget);
    const added = Math.min(this.reserve, MAX_ALIAS_NODES - left);
    this.reserve -= added;
    this.budget = left + added;
  }

  private overflow({ at }: Data, reason: string): Overflow {
    return new Overflow(at.path, reason, at.line);
  }
}

export const joinReadings = (readings: readonly Reading[]): Reading => ({
  pipelines: readings.flatMap(({ pipelines }) => pipelines),
  unread: distinct(readings.flatMap(({ unread }) => unread)),
  outside: distinct(readings.flatMap(({ outside = [] }) => outside)),
});

const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];
