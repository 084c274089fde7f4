import { codeSpan, listItem, prose } from "../../report/markdown.ts";
import { oneLine } from "../../report/prose.ts";
import { clip } from "../../report/terminal.ts";
import { maskSecrets } from "../../secrets.ts";
import type { Assessment, Finding } from "../finding.ts";
import { markerOf } from "../selection.ts";
import type { Gate, Task } from "../state/task.ts";

const CONVENTIONAL = /^(feat|fix|perf|refactor|docs|test|build|ci|chore)(\([\w./-]+\))?: \S/;
const MAX_TITLE = 100;

/** For the commit and the pull request, as Conventional Commits has it. */
export function titleOf({ title, source, chore }: Finding): string {
  // GitHub would act on a mention, on `fixes #1` and on `[skip ci]`.
  const plain = oneLine(maskSecrets(title))
    .replaceAll(/(?<!\w)@(?=\w)|#(?=\d)|\[(?=(skip|no|ci|actions)\W)/gi, "")
    .replace(/\.$/, "");
  const type = source === "audit" ? "ci" : chore ? "chore" : "fix";
  const subject = plain.replace(/^[A-Z](?=[a-z]* )/, (initial) => initial.toLowerCase());
  return clip(CONVENTIONAL.test(plain) ? plain : `${type}: ${subject}`, MAX_TITLE);
}

const HEADINGS: Partial<Record<Assessment, string>> = {
  impact: "Impact",
  versions: "Versions",
  consumers: "Consumers",
  ownership: "Source of truth",
  compatibility: "Compatibility",
  gaps: "Not proved",
};

const verification = (gates: readonly Gate[]): string =>
  gates
    .map(({ gate, result, detail }) =>
      listItem(`${gate}${result === "passed" ? "" : " (not run)"}: ${maskSecrets(detail)}`),
    )
    .join("");

/** It holds what the finder wrote and what groundwire ran, and no word of the agent that made the change. */
export function bodyOf({ finding, base, commit, gates }: Task): string {
  const assessed = Object.entries(HEADINGS).map(
    ([name, heading]) => `- **${heading}:** ${prose(maskSecrets(finding[name as Assessment] ?? "not recorded"))}\n`,
  );
  return [
    `## Defect\n\n${prose(maskSecrets(finding.title))}\n`,
    `- **Severity:** ${finding.severity}, with ${finding.confidence} confidence`,
    `- **Paths:** ${finding.paths.map(codeSpan).join(", ")}`,
    assessed.join(""),
    `## Verification\n\ngroundwire ran these itself, on ${commit} against ${base}.\n`,
    verification(gates),
    `${markerOf(finding)}\n`,
  ].join("\n");
}

export const replyMarker = (commit: string): string => `<!-- groundwire reply ${commit} -->`;

export const replyOf = (commit: string, path: string, gates: readonly Gate[]): string =>
  `${commit} revises ${codeSpan(path)} in answer to this. Every gate was run again on the whole change:\n\n${verification(gates)}\n${replyMarker(commit)}\n`;
