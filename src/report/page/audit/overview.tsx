import type { Meaning, Overview, Statement } from "../../../audit/report.ts";
import { chainText, KIND_NAMES } from "../../../audit/wording.ts";
import { lateness, NOTHING_PROVED, STATEMENT_TITLES } from "../../captions.ts";
import { Icon } from "../icon.tsx";
import { List, type Look, Prose, Where } from "../parts.tsx";
import { useLinks } from "./view.ts";

const FIRST = 7;

const PANELS = {
  doesNotMean: { tone: "warn", icon: "warning", label: "No limit was found." },
  waysToGreen: { tone: "odd", icon: "loop", label: "No bypass was found." },
  fixFirst: { tone: "info", icon: "right", label: "Nothing to fix." },
} satisfies Record<string, Look>;

function MeaningRow({ meaning }: { meaning: Meaning }) {
  const { kind, tool, chain, edges } = meaning;
  const remarks = [edges.length > 1 && `in ${edges.length} steps`, lateness(meaning)].filter(Boolean);
  return (
    <a class="row meaning" href={useLinks()(edges[0] ?? "")}>
      <b>{KIND_NAMES[kind]}</b>
      <p>
        <code>{tool}</code> <span class="muted">{remarks.join(", ")}</span>
        <span class="where">{chainText(chain)}</span>
      </p>
    </a>
  );
}

function StatementRow({ text, location, edge }: Statement) {
  const link = useLinks();
  return (
    <a class="row" href={edge && link(edge)}>
      <p>
        <Prose text={text} />
      </p>
      {location && <Where at={location} />}
    </a>
  );
}

export const OverviewPanels = ({ overview, hasErrors }: { overview: Overview; hasErrors: boolean }) => (
  <div class="panels">
    <div class="card panel good">
      <h3>
        <Icon name="ground" />
        Green means
      </h3>
      {overview.means.length === 0 && <p class="empty">{NOTHING_PROVED}</p>}
      <List class="rows" items={overview.means} first={FIRST}>
        {(meaning) => <MeaningRow meaning={meaning} />}
      </List>
    </div>
    {STATEMENT_TITLES.map(([key, title]) => (
      <div class={`card panel ${PANELS[key].tone}`}>
        <h3>
          <Icon name={PANELS[key].icon} />
          {title}
        </h3>
        {overview[key].length === 0 && (
          <p class="empty">
            {key === "doesNotMean" && hasErrors ? "That the checks named under Errors passed." : PANELS[key].label}
          </p>
        )}
        <List class="rows" items={overview[key]} first={FIRST}>
          {(statement) => <StatementRow {...statement} />}
        </List>
      </div>
    ))}
  </div>
);
