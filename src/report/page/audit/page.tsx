import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Finding, Waiver } from "../../../audit/report.ts";
import { sameLocation } from "../../../repo/source.ts";
import { extent, ratio, tally, waiverText } from "../../captions.ts";
import { noticesOf, omissionsOf } from "../../notice.ts";
import { NoticeCard } from "../notice-card.tsx";
import { List, Prose, Where } from "../parts.tsx";
import { Shell } from "../shell.tsx";
import { Boards } from "./boards.tsx";
import type { AuditData } from "./data.ts";
import { FilterBar, Legend } from "./filter-bar.tsx";
import { type Board, type Entry, entriesOf, isPlumbing, type Model, modelOf } from "./model.ts";
import { OverviewPanels } from "./overview.tsx";
import { Verdict } from "./verdict.tsx";
import { CurrentFilter, hashOf, isFiltering, matcher, useLinks, useView, viewOf } from "./view.ts";

const PIPELINES = "pipelines";

function narrow(boards: readonly Board[], passes: (entry: Entry) => boolean): Board[] {
  return boards.flatMap((board) => {
    const boxes = board.boxes
      .map((box) => ({ ...box, entries: box.entries.filter(passes) }))
      .filter(({ entries }) => entries.length > 0);
    return boxes.length > 0 ? { ...board, boxes } : [];
  });
}

function Findings({ findings, model }: { findings: readonly Finding[]; model: Model }) {
  const link = useLinks();
  const brokenCheck = ({ edge, location, chain }: Finding) =>
    model.entries
      .get(edge)
      ?.edge.checks.find(
        (check) =>
          check.reason &&
          sameLocation(check.reason.location, location) &&
          check.chain.at(-1)?.label === chain.at(-1)?.label,
      );
  if (findings.length === 0) return <p class="card empty">Nothing matches.</p>;
  return (
    <List class="stack" items={noticesOf(findings)} first={6}>
      {(notice) => <NoticeCard notice={notice} ending={brokenCheck(notice)} href={link(notice.edge)} />}
    </List>
  );
}

const Waivers = ({ waivers }: { waivers: readonly Waiver[] }) => (
  <List class="card rows" items={waivers} first={10}>
    {(waiver) => (
      <div class="row">
        <p>
          <Prose text={waiverText(waiver)} />
        </p>
        <Where at={waiver.location} />
      </div>
    )}
  </List>
);

export function AuditPage(data: AuditData) {
  const { title, report } = data;
  const model = useMemo(() => modelOf(data), [data]);
  const [view, update] = useView();
  const isFiltered = isFiltering(view);
  const boards = useMemo(
    () => (isFiltered ? narrow(model.boards, matcher(view)) : model.boards),
    [model, hashOf({ ...view, edge: undefined })],
  );
  const passing = new Set(boards.flatMap(entriesOf));
  const opened = view.edge === undefined ? undefined : model.entries.get(view.edge);

  // A link that holds a filter leads to what it filters.
  useLayoutEffect(() => {
    if (isFiltering(viewOf(location.hash))) document.getElementById(PIPELINES)?.scrollIntoView();
  }, []);

  const errors = report.findings.filter(({ severity }) => severity === "error");
  const others = report.findings.filter(({ severity }) => severity !== "error");
  const isShown = ({ edge, severity }: Finding): boolean => {
    const entry = model.entries.get(edge);
    const isWanted = view.severities.length === 0 || view.severities.includes(severity);
    return isWanted && (!isFiltered || (entry !== undefined && passing.has(entry)));
  };
  const hasCi = report.pipelines.length > 0;
  const pipelines = (
    <>
      <FilterBar
        entries={[...model.entries.values()]}
        filter={view}
        passing={isFiltered ? passing.size : undefined}
        update={update}
      />
      <Legend />
      <Boards boards={boards} isFiltered={isFiltered} />
    </>
  );
  return (
    <CurrentFilter.Provider value={view}>
      <Shell
        title={title}
        lead={
          <>
            <b class={errors.length > 0 ? "bad" : undefined}>{tally(noticesOf(report.findings))}.</b>{" "}
            <Prose text={extent(report)} />
          </>
        }
        omissions={omissionsOf(report)}
        sections={[
          { id: "errors", title: "Errors", content: errors.length > 0 && <Findings findings={errors} model={model} /> },
          {
            id: "overview",
            title: "Overview",
            content: hasCi && <OverviewPanels overview={report.overview} hasErrors={errors.length > 0} />,
          },
          { id: PIPELINES, title: "Pipelines", content: hasCi && pipelines },
          {
            id: "findings",
            title: "Warnings and notes",
            content: others.length > 0 && <Findings findings={others.filter(isShown)} model={model} />,
          },
          {
            id: "waivers",
            title: "Waivers",
            content: report.waivers.length > 0 && <Waivers waivers={report.waivers} />,
          },
        ]}
        footnote={ratio(report.summary)}
      />
      {opened && (
        <Verdict
          entry={opened}
          tour={[...passing].filter((entry) => isFiltered || entry === opened || !isPlumbing(entry))}
          lineAt={model.lineAt}
          open={(edge) => update({ edge })}
        />
      )}
    </CurrentFilter.Provider>
  );
}
