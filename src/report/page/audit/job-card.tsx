import { useState } from "preact/hooks";
import type { ReportCheck } from "../../../audit/report.ts";
import { count, listOf } from "../../../audit/wording.ts";
import { baseName } from "../../../repo/tree.ts";
import { Icon } from "../icon.tsx";
import { SEVERITY_LOOKS } from "../notice-card.tsx";
import { Badge, List } from "../parts.tsx";
import { brokenFirst, KIND_LABELS, outcomeLook, PROOF_LOOKS, STANDING_LOOKS } from "./looks.ts";
import { type Box, type Entry, isPlumbing } from "./model.ts";
import { useLinks } from "./view.ts";

const MAX_CHECKS = 5;

/** One line for each tool and outcome, the broken first. */
function CheckWires({ edge }: Pick<Entry, "edge">) {
  const distinct = [...new Map(edge.checks.map((check) => [`${check.tool} ${check.outcome}`, check])).values()];
  const checks = brokenFirst(distinct);
  const gatesOnOtherLegs = ({ tool, outcome, runsOn: { legs } }: ReportCheck): boolean =>
    outcome === "lost" &&
    legs.length > 0 &&
    edge.checks.some(
      (other) =>
        other.tool === tool && other.outcome === "gates" && other.runsOn.legs.some((leg) => !legs.includes(leg)),
    );
  return (
    <>
      {checks.slice(0, MAX_CHECKS).map((check) => {
        const { tool, outcome } = check;
        const { tone, icon, label } = outcomeLook(check);
        return (
          <span class={`check-wire ${tone}`}>
            <code>{tool}</code>
            <span class="strand" />
            {outcome !== "gates" && <Icon name={icon} />}
            {outcome !== "gates" && <span class="strand dead" />}
            <span>{gatesOnOtherLegs(check) ? `${label} on some legs` : label}</span>
          </span>
        );
      })}
      {checks.length > MAX_CHECKS && <span class="check-wire muted">and {checks.length - MAX_CHECKS} more</span>}
    </>
  );
}

function StepLink({ entry: { edge, standing, findings } }: { entry: Entry }) {
  const look = STANDING_LOOKS[standing];
  const [gravest] = findings;
  return (
    <a class={`step ${look.tone}`} href={useLinks()(edge.id)}>
      <Icon name={look.icon} />
      <span class="step-title">{edge.title}</span>
      <span class="step-class">{look.label}</span>
      {(edge.kind !== "ci_step" || edge.relay) && (
        <span class="step-note">{edge.relay ? "relay" : KIND_LABELS[edge.kind]}</span>
      )}
      <CheckWires edge={edge} />
      {edge.drill && (
        <span class="step-note">
          <Badge look={PROOF_LOOKS[edge.drill]} />
          by a drill
        </span>
      )}
      {gravest && (
        <span class="step-note">
          <Badge look={{ ...SEVERITY_LOOKS[gravest.severity], label: `${gravest.severity}: ${gravest.rule}` }} />
          {findings.length > 1 && `and ${findings.length - 1} more`}
        </span>
      )}
    </a>
  );
}

/** Steps that check nothing are folded away, unless a filter has asked for them. */
export function JobCard({ box, isFiltered }: { box: Box; isFiltered: boolean }) {
  const [isUnfolded, setUnfolded] = useState(false);
  const telling = box.entries.filter((entry) => !isPlumbing(entry));
  const plumbing = box.entries.length - telling.length;
  const canFold = !isFiltered && plumbing > 1;
  return (
    <div class="job">
      <h4 title={box.id}>{box.name}</h4>
      {box.needs.length > 0 && <p class="job-note">needs {listOf(box.needs)}</p>}
      {box.calls && <p class="job-note">calls {baseName(box.calls)}</p>}
      <List class="steps" items={canFold && !isUnfolded ? telling : box.entries} first={30}>
        {(entry) => <StepLink entry={entry} />}
      </List>
      {canFold && (
        <button type="button" class="unfold" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          <Icon name={isUnfolded ? "up" : "down"} />
          {count(plumbing, "step")} that check nothing
        </button>
      )}
    </div>
  );
}
