import { type DiffReport, isBad } from "../../../diff/change.ts";
import { NoticeCard } from "../notice-card.tsx";
import { Badge, List, type Look, Prose, Where } from "../parts.tsx";
import { Shell } from "../shell.tsx";

export interface DiffData {
  readonly title: string;
  readonly report: DiffReport;
}

const STRONGER: Look = { label: "stronger", tone: "good", icon: "note" };
const NEUTRAL: Look = { label: "neutral", tone: "plain", icon: "note" };
const SHORT_ID = 10;

export function DiffPage({ title, report: { base, head, changes } }: DiffData) {
  const [bad, others] = [changes.filter(isBad), changes.filter((change) => !isBad(change))];
  const weaker = (
    <List class="stack" items={bad} first={10}>
      {(notice) => <NoticeCard notice={notice} />}
    </List>
  );
  const rest = (
    <List class="card rows" items={others} first={10}>
      {({ direction, message, location }) => (
        <div class="row">
          <Badge look={direction === "stronger" ? STRONGER : NEUTRAL} />
          <p>
            <Prose text={message} />
          </p>
          <Where at={location} />
        </div>
      )}
    </List>
  );
  return (
    <Shell
      title={title}
      lead={
        <p class="muted">
          From <code>{base.slice(0, SHORT_ID)}</code> to{" "}
          {head ? <code>{head.slice(0, SHORT_ID)}</code> : "the work tree"}
        </p>
      }
      omissions={[]}
      sections={[
        { id: "weaker", title: "Weaker", content: bad.length > 0 && weaker },
        { id: "others", title: "Stronger or neutral", content: others.length > 0 && rest },
      ]}
    />
  );
}
