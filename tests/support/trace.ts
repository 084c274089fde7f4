import { MemoryTree } from "../../src/repo/memory-tree.ts";
import { Repo } from "../../src/repo/repo.ts";
import { fileSource } from "../../src/repo/source.ts";
import { StepTracer } from "../../src/trace/tracer.ts";
import { Workspace } from "../../src/trace/workspace.ts";

export const DEFAULT_SHELL = { language: "shell", dialect: "bash", errexit: true };

/** Traces one step's work in a repository made of `files`. */
export function traceWork(work, files = {}, os = "linux") {
  const workspace = new Workspace(new Repo(new MemoryTree(files)));
  return new StepTracer(workspace, os, () => false).trace({ cwd: ".", env: new Map(), ...work });
}

/** Traces a script as a step written in the file `step`; by default under `bash -e`. */
export function traceStep(script, files = {}, { interpreter = DEFAULT_SHELL, env = {}, os = "linux" } = {}) {
  const work = { kind: "script", script: fileSource("step", script), interpreter, env: new Map(Object.entries(env)) };
  return traceWork(work, files, os);
}

export function traceAction(name, inputs = {}, files = {}, version = "v1") {
  const sources = Object.entries(inputs).map(([key, value]) => [key, fileSource("step", value)]);
  return traceWork({ kind: "action", name, version, inputs: new Map(sources), at: { path: "step", line: 1 } }, files);
}

/** Each check as `pytest gates`, `ruff lost pipe` or `foo untraced unknown-command`. */
export const fates = (trace) =>
  trace.checks.map(({ tool, fate }) => [tool, fate.outcome, fate.loss?.cause ?? fate.doubt?.code].join(" ").trim());

/** Each check's chain as `step:1 > Makefile:3`. */
export const chains = (trace) =>
  trace.checks.map(({ chain }) => chain.map((hop) => `${hop.path}:${hop.line}`).join(" > "));
