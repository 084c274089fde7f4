import * as v from "valibot";

export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export const CONFIDENCES = ["high", "medium", "low"] as const;

const Text = v.pipe(v.string(), v.trim(), v.nonEmpty("it is empty"));
const Id = v.pipe(v.union([Text, v.number()]), v.transform(String));
const oneOf = <const Options extends readonly string[]>(options: Options) =>
  v.pipe(v.string(), v.trim(), v.toLowerCase(), v.picklist(options));

/** What a finder must record beside the proof. An agent's findings need every one; a file's may have any. */
export const ASSESSMENTS = {
  impact: "what goes wrong, and for whom",
  versions: "the affected versions and environments",
  consumers: "the code and the users that depend on this behaviour",
  compatibility: "what a fix could break",
  ownership: "the source of truth: handwritten code, or the generator input that must change",
  boundary: "the smallest correct fix, and the layer that it belongs in",
  verification: "the focused test to add, and the wider checks to run",
  gaps: "what the proof does not show",
} as const;
export type Assessment = keyof typeof ASSESSMENTS;
export const ASSESSMENT_NAMES = Object.keys(ASSESSMENTS) as Assessment[];

export const FindingSchema = v.object({
  /** The same for one defect in every scan. */
  id: Id,
  title: Text,
  severity: oneOf(SEVERITIES),
  confidence: oneOf(CONFIDENCES),
  paths: v.array(v.string()),
  /** Anything but false or null means that it may be a vulnerability. */
  security: v.optional(v.unknown()),
  /** A shell command that exits non-zero while the defect is there. */
  reproduce: v.nullish(v.string()),
  evidence: v.nullish(v.array(v.object({ path: Text, quote: Text }))),
  /** The fingerprints of the audit's findings that it stands for. */
  audit: v.optional(v.array(v.string())),
  source: v.fallback(v.picklist(["file", "agent", "audit"]), "file"),
  chore: v.nullish(v.boolean()),
  ...v.entriesFromList(ASSESSMENT_NAMES, v.nullish(v.string())),
});
export type Finding = v.InferOutput<typeof FindingSchema>;

export interface Rejection {
  readonly finding: string;
  readonly reason: string;
}

/** Names of attacks, for a finder that forgot the flag. Unsure means private. */
const ATTACK =
  /vulnerab|exploit|attacker|\b(CVE|CWE|GHSA)-\w|\b(XSS|SSRF|CSRF|XXE|RCE|ReDoS|IDOR)\b|(sql|command|shell|code|header|template|crlf|prompt)[ -]injection|(path|directory)[ -]traversal|zip[ -]slip|remote code exec|privilege escalation|auth\w* bypass|request smuggling|prototype pollution|denial[ -]of[ -]service|leak\w* (\S+ ){0,3}(credential|secret|password|api key)|(credential|secret|password|api key)s? (\w+ )?(leak|expos)/i;

export function maySpeakOfVulnerability(entry: unknown): boolean {
  if (!v.is(v.record(v.string(), v.unknown()), entry)) return false;
  // Paths, commands and quoted code are the repository's words and not the finder's.
  const { security, paths: _paths, reproduce: _reproduce, evidence: _evidence, audit, ...prose } = entry;
  return (security ?? false) !== false || (audit === undefined && ATTACK.test(JSON.stringify(prose)));
}

export interface Candidates {
  readonly findings: readonly Finding[];
  /** Entries that are not findings. */
  readonly malformed: readonly Rejection[];
  /** The file that they came from. */
  readonly file?: string;
  readonly inspected?: readonly string[];
}

/** Of an entry that may be private, a rejection gives only its position and the field at fault. */
export function readCandidates(entries: readonly unknown[]): Candidates {
  const findings: Finding[] = [];
  const malformed: Rejection[] = [];
  for (const [index, entry] of entries.entries()) {
    const isPrivate = maySpeakOfVulnerability(entry);
    const parsed = v.safeParse(FindingSchema, entry);
    if (parsed.success) findings.push({ ...parsed.output, security: isPrivate });
    else {
      const [issue] = parsed.issues;
      const named = v.safeParse(v.object({ id: Id }), entry);
      const fault = issue.input === undefined ? "is missing" : `is not valid${isPrivate ? "" : `: ${issue.message}`}`;
      malformed.push({
        finding: named.success && !isPrivate ? named.output.id : `entry ${index + 1}`,
        reason: `${v.getDotPath(issue) ?? "it"} ${fault}`,
      });
    }
  }
  return { findings, malformed };
}
