import type { Notice, Omission } from "../../notice.ts";
import { NoticeCard } from "../notice-card.tsx";
import { List, Prose } from "../parts.tsx";
import { Shell } from "../shell.tsx";

export interface NoticesData {
  readonly title: string;
  /** The result in a sentence or two, with code in backticks. */
  readonly lead: string;
  /** An empty one is left out. */
  readonly groups: readonly { readonly title: string; readonly notices: readonly Notice[] }[];
  readonly omissions: readonly Omission[];
}

export function NoticesPage({ title, lead, groups, omissions }: NoticesData) {
  const sections = groups.map((group) => ({
    id: group.title.toLowerCase().replace(/\W+/g, "-"),
    title: group.title,
    content: group.notices.length > 0 && (
      <List class="stack" items={group.notices} first={20}>
        {(notice) => <NoticeCard notice={notice} />}
      </List>
    ),
  }));
  return <Shell title={title} lead={<Prose text={lead} />} omissions={omissions} sections={sections} />;
}
