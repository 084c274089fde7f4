import { count, shortLocation } from "../audit/wording.ts";
import { asLines, asTable } from "../judge/render.ts";
import { toJson } from "../report/json.ts";
import type { ProbeResult } from "./examples.ts";
import type { Probe } from "./load.ts";
import type { Minting } from "./mint.ts";
import { disagrees, type Review } from "./review.ts";

export function renderList(probes: readonly Probe[]): string {
  if (probes.length === 0) return "There are no probes.\n";
  const rows = probes.map(({ id, revision, source, entry, path }) => [
    id,
    String(revision),
    source,
    ("uses" in entry ? entry.uses : entry.commands).join(", "),
    entry.kind ?? entry.role ?? "starts a command",
    path,
  ]);
  return asTable([["probe", "revision", "declared by", "matches", "says", "file"], ...rows]);
}

export function renderResults(results: readonly ProbeResult[]): string {
  const failures = results.flatMap(({ probe, passed, examples }) => {
    const faults = examples.flatMap(({ example, expected, fault }) =>
      fault ? `${probe}: \`${example}\` should be ${expected}, but ${fault}` : [],
    );
    return passed || faults.length > 0 ? faults : `${probe}: it has no example that it decides`;
  });
  const { length } = results.filter(({ passed }) => passed);
  return asLines([...failures, `${length} of ${count(results.length, "probe")} passed.`]);
}

export function renderMinting({ minted, skipped }: Minting, isWritten: boolean): string {
  if (minted.length + skipped.length === 0) return "No edge here is open, so there is nothing to mint.\n";
  const outcome = isWritten
    ? `Wrote ${count(minted.length, "probe")}.${minted.length > 0 ? " Every later audit uses them, so read each, and edit or delete what is wrong." : ""}`
    : `Would write ${count(minted.length, "probe")}.`;
  return [
    ...minted.map(({ path, probe }) => `${asLines([path])}${toJson(probe)}\n`),
    asLines([
      ...skipped.map(({ location, reason }) => `${shortLocation(location)} gives no probe: ${reason}`),
      outcome,
    ]),
  ].join("");
}

export function renderReview(review: Review): string {
  const { model, seed, population, sampled, judged, agreed, disagreeing, edges, requests, seconds } = review;
  if (population === 0) return "No step is decided by a probe. --traced samples the traced steps too.\n";
  const remarks = edges.flatMap((each) => {
    const place = `${each.repository}: ${shortLocation(each.location)}`;
    if (each.judged === null) return `${place} has no verdict: ${each.reason}`;
    const by = each.probes.join(", ") || "tracing";
    return disagrees(each) ? `${place} is ${each.class} by ${by}, and ${each.judged} by the model: ${each.reason}` : [];
  });
  return asLines([
    ...remarks,
    ...disagreeing.map(
      (each) => `Probe ${each.probe} disagrees on ${each.disagreed} of ${count(each.judged, "step")}.`,
    ),
    `${model} agrees on ${agreed} of the ${count(judged, "step")} that it judged. The sample was ${sampled} of ${population}, with seed ${seed}.`,
    `That took ${count(requests, "request")}, ${count(review.inputTokens + review.outputTokens, "token")} and ${seconds} s. No probe was changed.`,
  ]);
}
