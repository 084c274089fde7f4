import type { Reviser, Teacher } from "../trace/reviser.ts";
import { reviserOf } from "./apply.ts";
import { loadProbes, type ProbeChoice } from "./load.ts";

/** Trees with the same probes get the same reviser, so that their audits can be shared. */
export function teacherOf(choice: ProbeChoice): Teacher {
  const revisers = new Map<string, Reviser>();
  return (tree) => {
    const probes = loadProbes(tree, choice);
    const key = JSON.stringify(probes);
    const reviser = revisers.get(key) ?? reviserOf(probes);
    revisers.set(key, reviser);
    return reviser;
  };
}
