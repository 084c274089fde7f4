import type { Row, Totals } from "../../../fleet/overview.ts";
import { fleetExtent, fleetTitle, meansText, spreadText } from "../../fleet-text.ts";
import { pageDocument } from "../document.tsx";
// oxlint-disable-next-line import/default -- the build supplies it
import script from "./client.ts?bundled";
import { type Entry, FleetPage } from "./page.tsx";

/** What could not be audited comes first, then the most errors, then the most warnings. */
export function fleetHtml(rows: readonly Row[], totals: Totals): string {
  const failed = rows.flatMap((row) => ("error" in row ? row : []));
  const entries = rows
    .flatMap((row): Entry[] =>
      "digest" in row ? [{ ...row.digest, repository: row.repository, meaning: meansText(row.digest) }] : [],
    )
    .sort((a, b) => b.errors + b.unread - (a.errors + a.unread) || b.warnings - a.warnings);
  const rules = totals.spreads.map((spread) => ({ ...spread, text: spreadText(spread) }));
  return pageDocument({
    View: FleetPage,
    data: { title: fleetTitle(totals), extent: fleetExtent(totals), failed, entries, rules },
    script,
  });
}
