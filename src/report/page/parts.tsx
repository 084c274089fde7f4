import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { shortLocation } from "../../audit/wording.ts";
import { formatLocation, type Location } from "../../repo/source.ts";
import { piecesOf } from "../prose.ts";
import { Icon, type IconName } from "./icon.tsx";

/** How a state is shown. */
export interface Look {
  readonly label: string;
  readonly tone: "good" | "bad" | "warn" | "odd" | "info" | "plain";
  readonly icon: IconName;
}

export const Badge = ({ look }: { look: Look }) => (
  <span class={`badge ${look.tone}`}>
    <Icon name={look.icon} />
    {look.label}
  </span>
);

export const Prose = ({ text }: { text: string }) => (
  <>{piecesOf(text).map((piece) => (piece.isCode ? <code>{piece.text}</code> : piece.text))}</>
);

export const Where = ({ at }: { at: Location }) => (
  <span class="where" title={formatLocation(at)}>
    {shortLocation(at)}
  </span>
);

/** One row of a `<dl class="facts">`; nothing if there is nothing to say. */
export function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  const values = [children].flat().filter(Boolean);
  return values.length === 0 ? null : (
    <>
      <dt>{name}</dt>
      {Array.isArray(children) ? values.map((value) => <dd>{value}</dd>) : <dd>{children}</dd>}
    </>
  );
}

/** How many more are shown at each press, at least. */
const STRIDE = 50;

/** The first of a long list, and a button for more. It keeps the page quick however large the report is. */
export function useFirst<Item>(items: readonly Item[], first: number): [readonly Item[], ComponentChildren] {
  const [added, setAdded] = useState(0);
  const limit = first + added;
  const rest = items.length - limit;
  if (rest <= 1) return [items, null];
  const stride = Math.max(STRIDE, limit);
  const button = (
    <button type="button" class="more" onClick={() => setAdded(added + stride)}>
      Show {rest <= stride + 1 ? `${rest} more` : `${stride} more of ${rest}`}
    </button>
  );
  return [items.slice(0, limit), button];
}

interface ListProps<Item> {
  readonly class: string;
  readonly items: readonly Item[];
  readonly first: number;
  readonly children: (item: Item, index: number) => ComponentChildren;
}

export function List<Item>(props: ListProps<Item>) {
  const [shown, more] = useFirst(props.items, props.first);
  return (
    <>
      <ul class={props.class}>
        {shown.map((item, index) => (
          <li>{props.children(item, index)}</li>
        ))}
      </ul>
      {more}
    </>
  );
}

interface FoldProps {
  readonly class: string;
  readonly summary: ComponentChildren;
  readonly startsOpen: boolean;
  readonly children: ComponentChildren;
}

/** Its content is drawn only while it is open. */
export function Fold(props: FoldProps) {
  const [isOpen, setOpen] = useState(props.startsOpen);
  return (
    <details class={`fold ${props.class}`} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="right" />
        {props.summary}
      </summary>
      {isOpen && props.children}
    </details>
  );
}
