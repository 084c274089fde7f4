import type { ActionWork } from "../../ci/pipeline.ts";
import type { Call } from "../call.ts";
import { activity, allOf, type Trace } from "../trace.ts";
import { display } from "../value.ts";
import { type Facts, testCondition } from "./conditions.ts";
import { launch } from "./launches.ts";
import { findAction } from "./lookup.ts";
import { applyEntry } from "./switches.ts";

function factsOf(call: Call, { inputs }: ActionWork): Facts {
  return {
    lookUp(subject) {
      const name = subject.replace(/^(with:|\$)/, "");
      const input = subject.startsWith("$") ? undefined : inputs.get(name);
      const value = (subject.startsWith("$") ? call.env.get(name) : input?.text)?.trim();
      if (value === undefined) return [];
      return [{ value, at: input?.text ? input.locate(0) : call.at, shown: `\`${name}: ${display(value)}\`` }];
    },
    mayHide: () => false,
  };
}

/** What the catalogue says of an action, an orb command or a task. */
export function traceAction(call: Call, work: ActionWork): Trace | undefined {
  const { name } = work;
  const entry = findAction(name);
  if (!entry) return undefined;
  const tool = entry.tool ?? name;
  const facts = factsOf(call, work);
  const use = { call, entry, tool, name, facts };
  const { runs } = entry;
  if (!runs) return applyEntry(use);
  return applyEntry(use, () => {
    const started = runs.filter((spec) => testCondition(spec, facts).holds !== false);
    return allOf([activity(entry.role ?? "provision", tool, ""), ...started.map((spec) => launch(call, work, spec))]);
  });
}
