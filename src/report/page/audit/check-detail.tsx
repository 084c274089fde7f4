import type { Control, ReportCheck } from "../../../audit/report.ts";
import { KIND_NAMES, listOf } from "../../../audit/wording.ts";
import type { Location } from "../../../repo/source.ts";
import { proofText } from "../../captions.ts";
import { Chain } from "../chain.tsx";
import { Badge, Fact, Fold, Prose, Where } from "../parts.tsx";
import { outcomeLook, PROOF_LOOKS } from "./looks.ts";

const MAX_LISTED = 12;

const said = (text: string, ...places: readonly Location[]) => (
  <>
    <Prose text={text} />{" "}
    {places.map((at) => (
      <Where at={at} />
    ))}
  </>
);

const control = ({ path, role, exists, owners }: Control) => (
  <>
    <code>{path}</code>{" "}
    <span class="muted">
      {role}
      {!exists && ", if created"}; {owners.length > 0 ? `owned by ${listOf(owners)}` : "no owner"}
    </span>
  </>
);

export function CheckDetail({ check, startsOpen }: { check: ReportCheck; startsOpen: boolean }) {
  const { tool, kind, command, folder, chain, reason, runsOn, oracle, scope, controls, drill } = check;
  const { events, beforeMerge, filters, legs, conditions } = runsOn;
  const summary = (
    <>
      <b>{tool}</b>
      <span class="muted">{KIND_NAMES[kind]}</span>
      <Badge look={outcomeLook(check)} />
      {drill && drill.verdict !== "open" && <Badge look={PROOF_LOOKS[drill.verdict]} />}
    </>
  );
  return (
    <Fold class="card check" summary={summary} startsOpen={startsOpen}>
      <Chain chain={chain} ending={check} />
      <dl class="facts">
        <Fact name="Why">{reason && said(reason.detail, reason.location)}</Fact>
        <Fact name="Drill">{drill && <Prose text={proofText(drill)} />}</Fact>
        <Fact name="Planted">{drill?.patch && <pre class="patch">{drill.patch.join("\n")}</pre>}</Fact>
        <Fact name="Command">{command !== chain.at(-1)?.label && <code>{command}</code>}</Fact>
        <Fact name="Folder">{folder !== "." && <code>{folder}</code>}</Fact>
        <Fact name="Runs on">
          {events.length > 0 && `${listOf(events, MAX_LISTED)}, ${beforeMerge ? "" : "never "}before a merge`}
        </Fact>
        <Fact name="Filters">
          {filters.map(({ event, name, patterns }) => (
            <>
              {event} {name}: <code>{patterns.join(" ")}</code>
            </>
          ))}
        </Fact>
        <Fact name="Matrix legs">
          {listOf(
            legs.map((leg) => `(${leg})`),
            MAX_LISTED,
          )}
        </Fact>
        <Fact name="Only if">
          {conditions.map((condition) => (
            <>
              <code>{condition.text}</code> <Where at={condition} />
            </>
          ))}
        </Fact>
        <Fact name="Oracle">{oracle && said(oracle.detail, ...oracle.evidence)}</Fact>
        <Fact name="Scope">{scope?.map(({ detail, location }) => said(detail, location))}</Fact>
        <Fact name="Controls">{controls?.map(control)}</Fact>
      </dl>
    </Fold>
  );
}
