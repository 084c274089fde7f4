import { readCodeOwners } from "../audit/boundary/codeowners.ts";
import type { Audit } from "../audit/index.ts";
import { findLine } from "../audit/locations.ts";
import type { Finding } from "../audit/report.ts";
import { BASELINE_FILE, CONFIG_FILE } from "../audit/waivers/read.ts";
import { code, listOf } from "../audit/wording.ts";
import { orUndefined, type Repo } from "../repo/repo.ts";
import { baseName } from "../repo/tree.ts";
import type { Noted } from "./change.ts";
import { KINDS } from "../audit/rules/changes.ts";

/* Changes to what surrounds the checks: their hooks, owners, summary jobs and waivers. */

const gatingIn = ({ report }: Audit) =>
  report.edges.flatMap(({ checks }) => checks).filter(({ outcome }) => outcome === "gates");

const occurrences = (repo: Repo, path: string, pattern: RegExp): number =>
  orUndefined(() => repo.source(path))?.text.match(new RegExp(pattern, "gm"))?.length ?? 0;

const gains = (base: Audit, head: Audit, path: string, pattern: RegExp): boolean =>
  occurrences(head.repo, path, pattern) > occurrences(base.repo, path, pattern);

/** Code that Python loads by its name alone. */
const LOADED_BY_NAME = new Set(["conftest.py", "sitecustomize.py", "usercustomize.py"]);
const SETS_VERDICT =
  /\.exitstatus\s*=[^=]|\.outcome\s*=[^=]|\bos\._exit\(|\.testsfailed\s*=[^=]|\bforce_result\(|def pytest_(runtestloop|cmdline_main|runtest_protocol|pyfunc_call)\b|\bitems(\.clear\(\)|\[:\]\s*=\s*\[\])|(sys|pytest)\.exit\((0|.*returncode=0)\)/;
const DROPS_TESTS = /collect_ignore|def pytest_ignore_collect|\bitems\[:\]\s*=|items\.remove\(|mark\.(skip|xfail)/;

export function compareHooks(base: Audit, head: Audit, changed: readonly string[]): Noted[] {
  const checks = gatingIn(base);
  const runsPytest = checks.some(({ tool }) => tool === "pytest");
  const lists = new Map(
    checks.flatMap(({ tool, controls = [] }) =>
      controls
        .filter(({ role, path }) => role === "hook" && path.endsWith("ignore"))
        .map(({ path }) => [path, tool] as const),
    ),
  );
  return changed.flatMap((path): Noted[] => {
    const at = (pattern: RegExp) => findLine(head.repo, path, pattern) ?? { path, line: 1 };
    if (runsPytest && LOADED_BY_NAME.has(baseName(path))) {
      if (gains(base, head, path, SETS_VERDICT))
        return [
          {
            kind: KINDS.overridden,
            at: at(SETS_VERDICT),
            message: `${code(path)} gains code that can set the verdict of \`pytest\``,
          },
        ];
      if (gains(base, head, path, DROPS_TESTS))
        return [
          { kind: KINDS.tests, at: at(DROPS_TESTS), message: `${code(path)} gains code that skips or drops tests` },
        ];
    }
    const shadowed = checks.find(
      ({ tool, basis }) => basis === "tool" && (path === `${tool}.py` || path === `${tool}/__main__.py`),
    );
    if (shadowed && !base.repo.kind(path))
      return [
        {
          kind: KINDS.overridden,
          at: { path, line: 1 },
          message: `the new ${code(path)} is what \`python -m ${shadowed.tool}\` now runs`,
        },
      ];
    const tool = lists.get(path);
    return tool !== undefined && gains(base, head, path, /^[^#!\s]/)
      ? [
          {
            kind: KINDS.relaxed,
            at: { path, line: 1 },
            message: `${code(tool)} is laxer: ${code(path)} has more entries`,
          },
        ]
      : [];
  });
}

export function compareOwners(base: Audit, head: Audit): Noted[] {
  const [before, after] = [readCodeOwners(base.repo), readCodeOwners(head.repo)];
  if (!before) return [];
  const controls = new Set([
    before.path,
    ...gatingIn(base).flatMap(({ controls: own = [] }) => own.map(({ path }) => path)),
  ]);
  const orphans = [...controls].filter(
    (path) => head.repo.kind(path) && before.ownersOf(path).length > 0 && !after?.ownersOf(path).length,
  );
  const message = `${listOf(orphans.map(code), 3)} no longer ${orphans.length > 1 ? "have" : "has"} an owner`;
  return orphans.length === 0
    ? []
    : [{ kind: KINDS.unowned, at: { path: (after ?? before).path, line: 1 }, side: after ? "head" : "base", message }];
}

export function compareSummaries(base: Audit, head: Audit): Noted[] {
  const identify = (path: string, id: string | undefined): string => `${path} ${id}`;
  const jobs = new Set(head.report.pipelines.flatMap(({ path, jobs: own }) => own.map(({ id }) => identify(path, id))));
  const relayed = (audit: Audit) =>
    new Map(
      [...audit.relays].flatMap(([job, runs]) =>
        runs.some(({ trigger }) => trigger.gatesChanges) ? [[identify(job.at.path, job.id), job] as const] : [],
      ),
    );
  const [before, after] = [relayed(base), relayed(head)];
  const canFail = new Set(
    head.report.edges
      .filter((edge) => edge.class === "anchored" && !edge.relay)
      .map(({ location, job }) => identify(location.path, job)),
  );
  const callers = new Set(
    head.report.pipelines.flatMap(({ path, jobs: own }) =>
      own.filter(({ calls }) => calls).map(({ id }) => identify(path, id)),
    ),
  );
  const dropped = [...before]
    .filter(([key]) => !after.has(key) && jobs.has(key) && (canFail.has(key) || callers.has(key)))
    .map(([, job]) => job);
  const [first] = dropped;
  if (!first) return [];
  const isAbout = ({ rule, location }: Finding): boolean =>
    rule.startsWith("summary-") && location.path === first.at.path;
  const finding = head.report.findings.find(isAbout);
  const message = `no summary job fails with ${listOf(dropped.map(({ id }) => code(id)))} any more${finding ? `: ${finding.message}` : ""}`;
  return [
    {
      kind: KINDS.dropped,
      at: finding?.location ?? first.at,
      side: finding ? "head" : "base",
      message,
      remedy: finding?.remedy,
      auditRule: finding?.rule,
    },
  ];
}

export function compareUnread(base: Audit, head: Audit): Noted[] {
  return head.report.unread
    .filter(({ path }) => !base.report.unread.some((old) => old.path === path))
    .map(({ path, line = 1, reason }) => ({
      kind: KINDS.untraced,
      at: { path, line },
      message: `${code(path)} can no longer be read: ${reason}`,
      remedy: "Mend the file.",
    }));
}

const WAIVER_COMMENT = /groundwire: *ignore/;

export function compareWaivers(base: Audit, head: Audit, changed: readonly string[]): Noted[] {
  const wasRead = new Set(head.report.edges.flatMap(({ evidence }) => evidence.map(({ path }) => path)));
  return changed.flatMap((path): Noted[] => {
    if (path !== CONFIG_FILE && path !== BASELINE_FILE) {
      const at =
        wasRead.has(path) && gains(base, head, path, WAIVER_COMMENT)
          ? findLine(head.repo, path, WAIVER_COMMENT)
          : undefined;
      return at
        ? [{ kind: KINDS.waivers, at, message: `${code(path)} gains a waiver, which does not apply to this change` }]
        : [];
    }
    const [before = [], after = []] = [base, head].map(({ repo }) =>
      orUndefined(() => repo.source(path))
        ?.text.split("\n")
        .map((line) => line.trim().replace(/,$/, "")),
    );
    const line = after.findIndex((text) => /\w/.test(text) && !text.startsWith("#") && !before.includes(text)) + 1;
    if (line > 0)
      return [
        {
          kind: KINDS.waivers,
          at: { path, line },
          message: `${code(path)} is edited, which does not apply to this change`,
        },
      ];
    return [
      {
        kind: KINDS.neutral,
        side: "base",
        at: { path, line: 1 },
        message: `${code(path)} is edited, and waives nothing more`,
      },
    ];
  });
}
