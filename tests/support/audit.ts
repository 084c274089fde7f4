import { auditTree } from "../../src/audit/index.ts";
import { MemoryTree } from "../../src/repo/memory-tree.ts";

/** The report on a repository made of `files`, as its JSON reads. */
export const auditFiles = (files) => JSON.parse(JSON.stringify(auditTree(new MemoryTree(files))));

/** Each CI step as `line class`. */
export const classes = (report) =>
  report.edges.filter(({ kind }) => kind === "ci_step").map((edge) => `${edge.location.line} ${edge.class}`);

/** Each false green as `severity rule path:line`. */
export const falseGreens = (report) =>
  report.findings
    .filter(({ category }) => category === "false_green")
    .map(({ severity, rule, location }) => `${severity} ${rule} ${location.path}:${location.line}`);
