import { insert, lineRange } from "../edit.ts";
import { isMakefile } from "../embedding/index.ts";
import { candidate, type Repairer } from "../problem.ts";

export const repairPhony: Repairer = (problem) => {
  const { file, at, checks } = problem;
  const { pos, end } = lineRange(file.text, at.line);
  const targets = /^([\w./ -]+):(?!=)/.exec(file.text.slice(pos, end))?.[1]?.split(" ") ?? [];
  const target = targets.find((name) => checks.some(({ chain }) => chain.some(({ label }) => label === name)));
  if (!isMakefile(at.path) || target === undefined) return [];
  return candidate(problem, `list \`${target}\` under \`.PHONY\``, [insert(pos, `.PHONY: ${target}\n`)]);
};
