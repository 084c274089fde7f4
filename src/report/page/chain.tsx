import type { ReportCheck } from "../../audit/report.ts";
import type { Location } from "../../repo/source.ts";
import { Icon } from "./icon.tsx";
import { type Look, Where } from "./parts.tsx";

/** What becomes of a failure that starts at the end of a chain. */
export type Ending = Pick<ReportCheck, "outcome" | "reason" | "through">;

const JOB_ENDS: Record<Ending["outcome"], Look> = {
  gates: { label: "a failure turns the job red", tone: "good", icon: "ground" },
  lost: { label: "the job stays green", tone: "plain", icon: "tick" },
  never_runs: { label: "the job stays green", tone: "plain", icon: "tick" },
  untraced: { label: "the job's result is not known", tone: "plain", icon: "dash" },
};

const BREAKS: Partial<Record<Ending["outcome"], Look>> = {
  lost: { label: "failure lost here", tone: "bad", icon: "cross" },
  never_runs: { label: "never gets past here", tone: "bad", icon: "cross" },
  untraced: { label: "not traced past here", tone: "warn", icon: "question" },
};

/** The break lies above the nearest hop in its file; in no hop's file, it lies above them all. */
function breakIndex(chain: readonly Location[], at: Location): number {
  const distances = chain.map(({ path, line }) => (path === at.path ? Math.abs(line - at.line) : Infinity));
  const least = Math.min(...distances);
  return least === Infinity ? 0 : distances.lastIndexOf(least);
}

const Stop = ({ look, at, kind }: { look: Look; at: Location | undefined; kind: "end" | "break" }) => (
  <li class={`${kind} ${look.tone}`}>
    <span class="node">
      <Icon name={look.icon} />
    </span>
    <span>{look.label}</span>
    {at && <Where at={at} />}
  </li>
);

/** The wire from a job down to the tool that decides, with the break if there is one. */
export function Chain({ chain, ending }: { chain: ReportCheck["chain"]; ending?: Ending }) {
  const hops = chain.map((hop) => (
    <li class="hop">
      <span class="node" />
      <code>{hop.label}</code>
      <Where at={hop} />
    </li>
  ));
  const look = ending && BREAKS[ending.outcome];
  const at = ending?.reason?.location;
  if (look && at) hops.splice(breakIndex(chain, at), 0, <Stop kind="break" look={look} at={at} />);
  return (
    <ol class={`chain ${ending?.outcome ?? ""}`} aria-label="Chain">
      {ending && <Stop kind="end" look={JOB_ENDS[ending.outcome]} at={ending.through} />}
      {hops}
    </ol>
  );
}
