import { useState } from "preact/hooks";
import { count } from "../../../audit/wording.ts";
import type { Digest, Spread } from "../../../fleet/overview.ts";
import { Icon } from "../icon.tsx";
import { SEVERITY_LOOKS } from "../notice-card.tsx";
import { Badge, Fold, List, Prose, Where } from "../parts.tsx";
import { Omissions, Shell } from "../shell.tsx";

export interface Entry extends Digest {
  readonly repository: string;
  readonly meaning: string;
}

export interface FleetData {
  readonly title: string;
  readonly extent: string;
  readonly failed: readonly { readonly repository: string; readonly error: string }[];
  readonly entries: readonly Entry[];
  readonly rules: readonly (Spread & { readonly text: string })[];
}

const Tally = ({ number, severity, noun }: { number: number; severity: "error" | "warning"; noun?: string }) =>
  number > 0 ? <Badge look={{ ...SEVERITY_LOOKS[severity], label: count(number, noun ?? severity) }} /> : null;

function Repository({ entry }: { entry: Entry }) {
  const { repository, meaning, summary, errors, warnings, unread, faults, omissions } = entry;
  const heading = (
    <>
      <p>
        <b>{repository}</b>
        <span class="muted">{meaning}</span>
      </p>
      <Tally number={unread} severity="error" noun="unread file" />
      <Tally number={errors} severity="error" />
      <Tally number={warnings} severity="warning" />
    </>
  );
  const unlisted = errors + warnings - faults.length;
  return (
    <Fold class="repository" summary={heading} startsOpen={errors + unread > 0}>
      {omissions.length > 0 && <Omissions omissions={omissions} />}
      {faults.map(({ severity, rule, message, location }) => (
        <div class="row">
          <Badge look={SEVERITY_LOOKS[severity]} />
          <p>
            <Prose text={message} />
          </p>
          <span class="where">{rule}</span>
          <Where at={location} />
        </div>
      ))}
      <p class="empty">
        Traced {summary.traced} of {count(summary.steps, "step")} in {count(summary.pipelines, "pipeline")}.
        {unlisted > 0 && ` An audit of this repository alone lists ${unlisted} more.`}
      </p>
    </Fold>
  );
}

const isFound = ({ repository, meaning, rules }: Entry, query: string): boolean => {
  const text = [repository, meaning, ...Object.keys(rules)].join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(" ")
    .every((word) => text.includes(word));
};

export function FleetPage({ title, extent, failed, entries, rules }: FleetData) {
  const [query, setQuery] = useState("");
  const found = entries.filter((entry) => isFound(entry, query));
  const failures = (
    <List class="card rows" items={failed} first={10}>
      {({ repository, error }) => (
        <div class="row">
          <b>{repository}</b>
          <p>{error}</p>
        </div>
      )}
    </List>
  );
  const spreads = (
    <List class="card rows" items={rules} first={6}>
      {({ rule, errors, text }) => (
        <a class="row" href="#repositories" onClick={() => setQuery(rule)}>
          <Badge look={SEVERITY_LOOKS[errors > 0 ? "error" : "warning"]} />
          <p class="rule">{rule}</p>
          <span class="muted">{text}</span>
        </a>
      )}
    </List>
  );
  const repositories = (
    <>
      <div class="filters" role="search">
        <label class="search">
          <Icon name="search" />
          <input
            type="search"
            aria-label="Search"
            placeholder="Search names, rules and kinds of check"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        </label>
        <p class="passing" role="status">
          {query ? `${found.length} of ${entries.length} match` : "Under each name: what is checked before a merge"}
        </p>
      </div>
      <List class="card rows" items={found} first={100}>
        {(entry) => <Repository key={entry.repository} entry={entry} />}
      </List>
    </>
  );
  return (
    <Shell
      title={title}
      lead={<p>{extent}</p>}
      omissions={[]}
      sections={[
        { id: "failed", title: "Not audited", content: failed.length > 0 && failures },
        { id: "rules", title: "Rules", content: rules.length > 0 && spreads },
        { id: "repositories", title: "Repositories", content: entries.length > 0 && repositories },
      ]}
    />
  );
}
