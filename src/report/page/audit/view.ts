import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { SEVERITIES, type Severity } from "../../../audit/report.ts";
import { type Standing, STANDINGS } from "./looks.ts";
import { type Entry, searchText } from "./model.ts";

/** An empty list of classes or severities lets all through. */
export interface Filter {
  readonly query: string;
  readonly standings: readonly Standing[];
  readonly severities: readonly Severity[];
  readonly beforeMerge: boolean;
}

/** All that the address's hash holds, so that any state of the page can be linked to. */
export interface View extends Filter {
  /** The id of the edge whose verdict is open. */
  readonly edge?: string;
}

export const NO_FILTER: Filter = { query: "", standings: [], severities: [], beforeMerge: false };

export function hashOf({ query, standings, severities, beforeMerge, edge = "" }: View): string {
  const fields = {
    q: query,
    class: standings.join(),
    severity: severities.join(),
    merge: beforeMerge ? "1" : "",
    edge,
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value)).toString()}`;
}

export const isFiltering = (filter: Filter): boolean => hashOf({ ...filter, edge: undefined }) !== hashOf(NO_FILTER);

export function viewOf(hash: string): View {
  const fields = new URLSearchParams(hash.slice(1));
  const listed = (name: string) => (value: string) => fields.get(name)?.split(",").includes(value);
  return {
    query: fields.get("q") ?? "",
    standings: STANDINGS.filter(listed("class")),
    severities: SEVERITIES.filter(listed("severity")),
    beforeMerge: fields.has("merge"),
    edge: fields.get("edge") ?? undefined,
  };
}

export function matcher({ query, standings, severities, beforeMerge }: Filter): (entry: Entry) => boolean {
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  return (entry) =>
    (standings.length === 0 || standings.includes(entry.standing)) &&
    (severities.length === 0 || entry.findings.some(({ severity }) => severities.includes(severity))) &&
    (!beforeMerge || entry.beforeMerge) &&
    words.every((word) => searchText(entry).includes(word));
}

/** The view, and a way to change it that adds nothing to the browser's history. */
export function useView(): [View, (change: Partial<View>) => void] {
  const [view, setView] = useState<View>(NO_FILTER);
  useLayoutEffect(() => {
    const follow = (): void => {
      const isSection = /^#\w+$/.test(location.hash);
      setView((old) => (isSection ? { ...old, edge: undefined } : viewOf(location.hash)));
    };
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const update = (change: Partial<View>): void => {
    const next = { ...view, ...change };
    setView(next);
    history.replaceState(null, "", hashOf(next));
  };
  return [view, update];
}

export const CurrentFilter = createContext(NO_FILTER);

/** Gives the link that opens an edge's verdict and keeps the filter. */
export function useLinks(): (edge: string) => string {
  const filter = useContext(CurrentFilter);
  return (edge) => hashOf({ ...filter, edge });
}
