import { SCHEMA_VERSION } from "../audit/report.ts";
import { FleetTable } from "../report/fleet-text.ts";
import { toJson } from "../report/json.ts";
import { inert, type TerminalOptions } from "../report/terminal.ts";
import type { Outcome } from "./index.ts";
import { type Row, Totals } from "./overview.ts";

interface Setting {
  readonly names: readonly string[];
  readonly terminal: TerminalOptions;
}

type Renderer = (outcomes: AsyncIterable<Outcome>, setting: Setting) => AsyncGenerator<string>;

/** A report that is already JSON, with its repository's name put in front. */
const named = (repository: string, report: string): string =>
  `${toJson({ repository }, 0).slice(0, -2)},${report.slice(1)}`;

/** Each writes a repository as soon as it has its turn, but for HTML, which sorts them. */
export const FLEET_FORMATS: Readonly<Partial<Record<string, Renderer>>> = {
  async *text(outcomes, { names, terminal }) {
    const table = new FleetTable(names, terminal);
    const totals = new Totals();
    let head = table.head();
    for await (const outcome of outcomes) {
      totals.add(outcome);
      const isWhole = "text" in outcome && outcome.text !== "";
      yield isWhole ? `${inert(`== ${outcome.repository}`)}\n${outcome.text}\n` : head + table.row(outcome);
      head = "";
    }
    yield table.foot(totals);
  },

  async *jsonl(outcomes) {
    for await (const outcome of outcomes) if ("text" in outcome) yield named(outcome.repository, outcome.text);
  },

  async *json(outcomes) {
    const failed = [];
    let separator = "";
    yield `{"schemaVersion":${SCHEMA_VERSION},"repositories":[\n`;
    for await (const outcome of outcomes) {
      if ("error" in outcome) failed.push(outcome);
      else {
        yield separator + named(outcome.repository, outcome.text);
        separator = ",";
      }
    }
    yield `],${toJson({ failed }, 0).slice(1)}`;
  },

  async *html(outcomes) {
    const rows: Row[] = [];
    const totals = new Totals();
    for await (const outcome of outcomes) {
      rows.push(outcome);
      totals.add(outcome);
    }
    yield (await import("../report/page/fleet/index.ts")).fleetHtml(rows, totals);
  },
};
