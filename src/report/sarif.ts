import type * as Sarif from "sarif";
import manifest from "../../package.json" with { type: "json" };
import type { Report } from "../audit/report.ts";
import { RULES } from "../audit/rules/index.ts";
import type { Rule } from "../audit/rules/rule.ts";
import { sentence } from "../audit/wording.ts";
import { toJson } from "./json.ts";
import { type Notice, type Omission, omissionsOf, type Place } from "./notice.ts";
import { oneLine, wellFormed } from "./prose.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

export type SarifRule = Omit<Rule, "category"> & { readonly category: string };

/** SARIF reads braces as placeholders (section 3.11.5) and brackets as links (section 3.11.6). */
const message = (text: string): Sarif.Message => ({
  text: oneLine(text)
    .replace(/[{}]/g, "$&$&")
    .replace(/\\+[[\]]?|[[\]]/g, (run) => (run.endsWith("\\") ? run : run.replace(/./g, "\\$&"))),
});

function place({ path, line }: Place): Sarif.Location {
  const uri = wellFormed(path).split("/").map(encodeURIComponent).join("/");
  const region = line === undefined ? undefined : { startLine: line };
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } };
}

const describeRule = ({ id, category, severity, title, remedy }: SarifRule): Sarif.ReportingDescriptor => ({
  id,
  shortDescription: { text: title },
  fullDescription: { text: sentence(title) },
  help: { text: remedy, markdown: `${sentence(title)}\n\n**Remedy:** ${remedy}` },
  defaultConfiguration: { level: severity },
  properties: { tags: [category] },
});

function result(notice: Notice, rules: readonly SarifRule[]): Sarif.Result {
  const hops = notice.chain.map((hop) => ({ location: { ...place(hop), message: message(hop.label) } }));
  return {
    ruleId: notice.rule,
    ruleIndex: rules.findIndex(({ id }) => id === notice.rule),
    level: notice.severity,
    message: message(`${notice.message}. ${notice.remedy}`),
    locations: [place(notice.location)],
    codeFlows: hops.length > 0 ? [{ threadFlows: [{ locations: hops }] }] : undefined,
    partialFingerprints: { "groundwire/v1": notice.fingerprint },
  };
}

const notification = ({ severity, at, text }: Omission): Sarif.Notification => ({
  level: severity,
  message: message(text),
  locations: [place(at)],
});

export function writeSarif(
  notices: readonly Notice[],
  rules: readonly SarifRule[],
  omissions: readonly Omission[],
): string {
  const log: Sarif.Log = {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: manifest.name, semanticVersion: manifest.version, rules: rules.map(describeRule) } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: omissions.map(notification) }],
        results: notices.map((notice) => result(notice, rules)),
      },
    ],
  };
  return toJson(log);
}

export const auditSarif = (report: Report): string => writeSarif(report.findings, RULES, omissionsOf(report));
