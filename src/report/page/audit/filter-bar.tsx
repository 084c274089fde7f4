import { useRef } from "preact/hooks";
import { SEVERITIES } from "../../../audit/report.ts";
import { Icon } from "../icon.tsx";
import { SEVERITY_LOOKS } from "../notice-card.tsx";
import { Badge, type Look } from "../parts.tsx";
import { useKey } from "./keys.ts";
import { STANDING_LOOKS, STANDINGS } from "./looks.ts";
import type { Entry } from "./model.ts";
import { type Filter, matcher, NO_FILTER } from "./view.ts";

const BEFORE_MERGE: Look = { label: "before a merge", tone: "info", icon: "tick" };

interface FilterProps {
  readonly entries: readonly Entry[];
  readonly filter: Filter;
  /** How many entries pass; absent when nothing is filtered. */
  readonly passing: number | undefined;
  readonly update: (change: Partial<Filter>) => void;
}

const toggled = <Value,>(list: readonly Value[], value: Value): Value[] =>
  list.includes(value) ? list.filter((other) => other !== value) : [...list, value];

export const Legend = () => (
  <details class="legend">
    <summary>What the classes mean</summary>
    <dl class="facts">
      {STANDINGS.map((name) => (
        <>
          <dt>
            <Badge look={STANDING_LOOKS[name]} />
          </dt>
          <dd>{STANDING_LOOKS[name].meaning}</dd>
        </>
      ))}
    </dl>
  </details>
);

export function FilterBar({ entries, filter, passing, update }: FilterProps) {
  const field = useRef<HTMLInputElement>(null);
  useKey("/", () => field.current?.focus());
  const chip = (look: Look & { meaning?: string }, alone: Partial<Filter>, isOn: boolean, change: Partial<Filter>) => {
    const { length } = entries.filter(matcher({ ...NO_FILTER, ...alone }));
    return (
      (length > 0 || isOn) && (
        <button
          type="button"
          class={`chip ${look.tone}`}
          title={look.meaning}
          aria-pressed={isOn}
          onClick={() => update(change)}
        >
          <Icon name={look.icon} />
          {look.label} <span class="count">{length}</span>
        </button>
      )
    );
  };
  const { query, standings, severities, beforeMerge } = filter;
  return (
    <div class="filters" role="search">
      <label class="search">
        <Icon name="search" />
        <input
          ref={field}
          type="search"
          aria-label="Search"
          placeholder="Search steps, tools, files and rules"
          spellcheck={false}
          value={query}
          onInput={(event) => update({ query: event.currentTarget.value })}
        />
        <kbd aria-hidden="true">/</kbd>
      </label>
      <p class="passing">
        <span role="status">{passing !== undefined && `${passing} of ${entries.length} match`}</span>
        {passing !== undefined && (
          <button type="button" class="plain-button" onClick={() => update(NO_FILTER)}>
            Clear
          </button>
        )}
      </p>
      <div class="chips">
        <div role="group" aria-label="Class">
          {STANDINGS.map((name) =>
            chip(STANDING_LOOKS[name], { standings: [name] }, standings.includes(name), {
              standings: toggled(standings, name),
            }),
          )}
        </div>
        <div role="group" aria-label="Severity">
          {SEVERITIES.map((name) =>
            chip(
              { ...SEVERITY_LOOKS[name], label: `with ${name}s` },
              { severities: [name] },
              severities.includes(name),
              {
                severities: toggled(severities, name),
              },
            ),
          )}
        </div>
        <div>{chip(BEFORE_MERGE, { beforeMerge: true }, beforeMerge, { beforeMerge: !beforeMerge })}</div>
      </div>
    </div>
  );
}
