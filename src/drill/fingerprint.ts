import { createHash } from "node:crypto";
import type { Entry } from "../sandbox/stage.ts";

/** A report that is written into the checkout, or that a shell has just opened there, does not make it another tree. */
function isReport({ path, content }: Entry): boolean {
  if (content.length === 0) return /\.(jsonl?|html|sarif|md|log|out)$/.test(path);
  if (/\.(html|sarif)$/.test(path)) return content.includes("groundwire");
  return /\.jsonl?$/.test(path) && /^\W*schemaVersion\W+\d+\W+(mode|summary)"/.test(content.toString("latin1", 0, 80));
}

export function fingerprintOf(entries: readonly Entry[]): string {
  const hash = createHash("sha256");
  const files = entries.filter((entry) => !isReport(entry)).sort((a, b) => (a.path < b.path ? -1 : 1));
  for (const { path, kind, content } of files) hash.update(`${path}\0${kind}\0${content.length}\0`).update(content);
  return hash.digest("hex");
}
