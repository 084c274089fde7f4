import type { Trigger } from "../pipeline.ts";

/** A trigger, with the values that the system gives a pipeline which it starts. */
export interface Occasion {
  readonly trigger: Trigger;
  readonly value: (name: string) => string | undefined;
}

/** The values that one of these occasions' triggers gives. */
export const valuesOn =
  (occasions: readonly Occasion[], trigger: Trigger): Occasion["value"] =>
  (name) =>
    occasions.find((occasion) => occasion.trigger === trigger)?.value(name);

export interface Variant<T> {
  readonly triggers: Trigger[];
  readonly result: T;
}

/**
 * Unfolds a pipeline whose text may depend on what started it. Occasions that agree on every value that the unfolding
 * asked for share one result.
 */
export function variants<T>(occasions: readonly Occasion[], unfold: (value: Occasion["value"]) => T): Variant<T>[] {
  const found: (Variant<T> & { asked: Map<string, string | undefined> })[] = [];
  for (const occasion of occasions) {
    const same = found.find(({ asked }) => [...asked].every(([name, value]) => occasion.value(name) === value));
    if (same) {
      same.triggers.push(occasion.trigger);
      continue;
    }
    const asked = new Map<string, string | undefined>();
    const result = unfold((name) => asked.set(name, occasion.value(name)).get(name));
    found.push({ triggers: [occasion.trigger], result, asked });
  }
  return found;
}
