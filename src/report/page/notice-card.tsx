import type { Severity } from "../../audit/report.ts";
import { type Notice, otherSteps } from "../notice.ts";
import { Chain, type Ending } from "./chain.tsx";
import { Icon } from "./icon.tsx";
import { Badge, type Look, Prose, Where } from "./parts.tsx";
import { SourceView } from "./source-view.tsx";

export const SEVERITY_LOOKS: Record<Severity, Look> = {
  error: { label: "error", tone: "bad", icon: "error" },
  warning: { label: "warning", tone: "warn", icon: "warning" },
  note: { label: "note", tone: "info", icon: "note" },
};

interface NoticeProps {
  readonly notice: Notice;
  /** Marks the break on its chain. */
  readonly ending?: Ending;
  /** Where its verdict opens. */
  readonly href?: string;
}

export const NoticeText = ({ notice, href }: NoticeProps) => (
  <div class="notice-text">
    <p class="notice-head">
      <Badge look={SEVERITY_LOOKS[notice.severity]} />
      <span class="rule">{notice.rule}</span>
      <Where at={notice.location} />
    </p>
    <p class="message">
      <Prose text={notice.message} />
    </p>
    <p class="remedy">
      <b>Remedy</b> <Prose text={notice.remedy} />
    </p>
    {otherSteps(notice) && <p class="muted">Also reached from {otherSteps(notice)}</p>}
    {href && (
      <a class="onward" href={href}>
        Open the verdict
        <Icon name="right" />
      </a>
    )}
  </div>
);

export function NoticeCard({ notice, ending, href }: NoticeProps) {
  const { excerpt, location, chain } = notice;
  const lines = excerpt?.lines.map((text, index) => [excerpt.startLine + index, text] as const) ?? [];
  return (
    <article class={`card notice ${SEVERITY_LOOKS[notice.severity].tone}`}>
      <NoticeText notice={notice} href={href} />
      {chain.length > 0 && <Chain chain={chain} ending={ending} />}
      {lines.length > 0 && <SourceView path={location.path} lines={lines} faults={[location]} />}
    </article>
  );
}
