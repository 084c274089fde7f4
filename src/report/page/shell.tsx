import type { ComponentChildren } from "preact";
import { type Omission, placeText } from "../notice.ts";
import { Icon } from "./icon.tsx";
import { SEVERITY_LOOKS } from "./notice-card.tsx";
import { Badge, List, Prose } from "./parts.tsx";

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly content: ComponentChildren;
}

interface ShellProps {
  readonly title: string;
  /** What stands under the title. */
  readonly lead: ComponentChildren;
  readonly omissions: readonly Omission[];
  /** Those without content are left out. */
  readonly sections: readonly Section[];
  readonly footnote?: string;
}

export const Omissions = ({ omissions }: Pick<ShellProps, "omissions">) => (
  <List class="card rows" items={omissions} first={8}>
    {({ severity, at, text }) => (
      <div class="row">
        <Badge look={SEVERITY_LOOKS[severity]} />
        <p>
          <Prose text={text} />
        </p>
        <span class="where">{placeText(at)}</span>
      </div>
    )}
  </List>
);

/** The frame of every page. */
export function Shell({ title, lead, omissions, sections, footnote }: ShellProps) {
  const shown = sections.filter(({ content }) => content);
  return (
    <>
      <header class="masthead">
        <span class="brand">
          <Icon name="ground" />
          groundwire
        </span>
        <nav aria-label="Sections">
          {shown.map((section) => (
            <a href={`#${section.id}`}>{section.title}</a>
          ))}
        </nav>
      </header>
      <main>
        <h1>{title}</h1>
        <div class="lead">{lead}</div>
        {omissions.length > 0 && <Omissions omissions={omissions} />}
        {shown.map((section) => (
          <section id={section.id} key={section.id} aria-label={section.title}>
            <h2>{section.title}</h2>
            {section.content}
          </section>
        ))}
      </main>
      <footer>
        {footnote && <p>{footnote}</p>}
        <p>Made by groundwire.</p>
      </footer>
    </>
  );
}
