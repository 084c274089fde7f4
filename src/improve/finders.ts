import { realpathSync, statSync } from "node:fs";
import type { Report } from "../audit/report.ts";
import { append } from "../collections.ts";
import { InputError } from "../repo/errors.ts";
import { requireVersion } from "../repo/format-version.ts";
import { parseJson } from "../repo/json.ts";
import { readUserFile } from "../repo/user-file.ts";
import type { Agent } from "./agents/agent.ts";
import { scanResult } from "./agents/answers.ts";
import { scanBrief } from "./agents/briefs.ts";
import { type Candidates, type Finding, readCandidates } from "./finding.ts";
import { withCheckout } from "./workshop/checkout.ts";
import type { Equipment } from "./workshop/index.ts";

/** A list of findings, or the JSON that `improve scan` writes. `-` is standard input. */
export function findingsInFile(path: string): Candidates {
  const data = readUserFile(path, parseJson);
  requireVersion(data, 1, "schemaVersion");
  const list = data.isList ? data : data.get("findings");
  if (!list?.isList) throw new InputError(`${path} holds no list of findings`);
  // Of a pipe, nothing is left for an agent to read.
  const file = path !== "-" && statSync(path).isFile() ? realpathSync(path) : undefined;
  return { ...readCandidates(list.items().map((item) => item.plain())), file };
}

/** The audit's false greens. Those in one file make one finding, since two tasks may not share a path. */
export function findingsOfAudit({ findings }: Report): Finding[] {
  const byPath = new Map<string, Report["findings"][number][]>();
  for (const finding of findings)
    if (finding.category === "false_green" && finding.severity !== "note")
      append(byPath, finding.location.path, finding);
  return [...byPath].map(([path, found]) => {
    const level = found.some(({ severity }) => severity === "error") ? "high" : "medium";
    return {
      id: `audit:${path}`,
      title: `let the checks in ${path} fail`,
      severity: level,
      confidence: level,
      paths: [path],
      security: false,
      source: "audit",
      audit: found.map(({ fingerprint }) => fingerprint),
      impact: found.map(({ location, message }) => `Line ${location.line}: ${message}.`).join(" "),
      boundary: [...new Set(found.map(({ remedy }) => remedy))].join(" "),
      consumers: "Everyone who merges on a green run.",
      compatibility: "CI may turn red, on defects that it has been hiding.",
    };
  });
}

/** What it answers may be private, so a refusal names the fault and quotes nothing. */
export async function findingsOfAgent(
  agent: Agent,
  { pin, mirror, revisions, policy }: Equipment,
  taken: readonly string[],
  log: string,
): Promise<Candidates> {
  let fault: string | undefined;
  for (let attempt = 0; attempt < policy.attempts; attempt++) {
    const brief = scanBrief(revisions(pin).repo, policy, taken, fault);
    const reply = await withCheckout(mirror, { commit: pin }, (folder) =>
      agent.consult({ brief, folder, access: "read", log }),
    );
    const result = reply.passed ? scanResult(reply.answer, policy) : `it ${reply.ending}`;
    if (typeof result !== "string") return result;
    fault = result;
  }
  throw new InputError(`the scanning agent gave no usable answer: ${fault}. Its output is in ${log}`);
}
