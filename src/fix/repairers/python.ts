import { parser } from "@lezer/python";
import { named, parseWith, part, type Piece } from "../../trace/scripts/lezer.ts";
import { mentionsCleanUp } from "../clean-up.ts";
import { type Edit, insert, type Range, replace, statementAfter } from "../edit.ts";
import { type Candidate, candidate, type Problem, type Repairer } from "../problem.ts";

const RESULT = "check_result";

const rangeOf = ({ from, text }: Piece): Range => ({ pos: from, end: from + text.trimEnd().length });

/** Each statement in a piece, with the later ones of its block. */
function statementsIn({ parts }: Piece): { statement: Piece; later: readonly Piece[] }[] {
  return parts.flatMap((statement, index) => [
    ...(/^(Expression|Assign)Statement$/.test(statement.name) ? [{ statement, later: parts.slice(index + 1) }] : []),
    ...statementsIn(statement),
  ]);
}

function withCheck(args: Piece): Edit {
  const flag = args.parts.findIndex(({ text }, index) => text === "check" && part(args, index + 1).text === "=");
  if (flag >= 0) return replace(rangeOf(part(args, flag + 2)), "True");
  const last = part(args, -2);
  return insert(rangeOf(last).end, last.text === "," ? " check=True," : ", check=True");
}

function mend(problem: Problem, statement: Piece, later: readonly Piece[]): Candidate[] {
  const call = part(statement, -1);
  const [callee, args] = [part(call, 0), named(call, "ArgList")];
  const name = /^(?:\w+\.)?(run|call)$/.exec(callee.text)?.[1];
  if (call.name !== "CallExpression" || !args || !name) return [];
  const isKept = statement.name === "AssignStatement";
  if (!isKept && !later.some(({ text }) => !text.startsWith("print") && mentionsCleanUp(text))) {
    if (name === "run") return candidate(problem, "pass `check=True`", [withCheck(args)]);
    // A bare `call` was imported by name, and `check_call` was not.
    const end = rangeOf(callee).end - name.length;
    return callee.text === name ? [] : candidate(problem, "use `check_call`", [insert(end, "check_")]);
  }
  if (name !== "run") return [];
  // What follows may print the output or clean up, so the failure is raised after it.
  const result = isKept ? part(statement, 0).text : RESULT;
  const last = rangeOf(later.at(-1) ?? statement);
  return candidate(problem, "call `check_returncode` at the end of the block", [
    ...(isKept ? [] : [insert(statement.from, `${RESULT} = `)]),
    statementAfter(problem.file.text, last, `${result}.check_returncode()`),
  ]);
}

export const repairPython: Repairer = (problem) => {
  const { file, at } = problem;
  if (!at.path.endsWith(".py") && !/^#!.*python/.test(file.text)) return [];
  return statementsIn(parseWith(parser, file))
    .filter(({ statement }) => file.locate(statement.from).line === at.line)
    .flatMap(({ statement, later }) => mend(problem, statement, later));
};
