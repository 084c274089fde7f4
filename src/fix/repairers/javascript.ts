import type { Node } from "@babel/types";
import { parseJavaScript } from "../../trace/scripts/javascript/parse.ts";
import { surround } from "../edit.ts";
import { candidate, type Repairer } from "../problem.ts";

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "type" in value;

const descendants = (node: Node): Node[] => [node, ...Object.values(node).flat().filter(isNode).flatMap(descendants)];

/** Sets the exit code on a failed `spawnSync`, so that the rest of the script still runs. */
export const repairJavaScript: Repairer = (problem) => {
  const { file, at } = problem;
  if (!/\.[cm]?[jt]s$/.test(at.path) && !/^#!.*node/.test(file.text)) return [];
  // Only a statement of a block: as the body of an `if`, a new `if` could take its `else`.
  return descendants(parseJavaScript(file))
    .flatMap((node) => (node.type === "Program" || node.type === "BlockStatement" ? node.body : []))
    .flatMap((statement) => {
      const call = statement.type === "ExpressionStatement" ? statement.expression : undefined;
      if (call?.type !== "CallExpression") return [];
      const range = { pos: call.start ?? 0, end: call.end ?? 0 };
      const callee = file.text.slice(range.pos, call.callee.end ?? 0);
      if (!/\bspawnSync$/.test(callee) || file.locate(range.pos).line !== at.line) return [];
      const edits = surround(range, "if (", ".status !== 0) process.exitCode = 1");
      return candidate(problem, "set `process.exitCode` when the command fails", edits);
    });
};
