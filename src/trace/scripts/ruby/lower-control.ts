import type * as p from "@ruby/prism/src/nodes.js";
import {
  ANY_ERROR,
  anyOf,
  ANYTHING,
  application,
  binary,
  BLOCK,
  cascade,
  conditional,
  constant,
  type Handler,
  holding,
  jump,
  listOf,
  logical,
  methodCall,
  negation,
  type Node,
  NULL,
  SUPER,
  variable,
} from "../engine/syntax.ts";
import type { Lowering } from "./lower.ts";

function begin(lowering: Lowering, node: p.BeginNode, at: number): Node {
  const handlers: Handler[] = [];
  for (let clause = node.rescueClause; clause; clause = clause.subsequent) {
    const names = clause.exceptions.map((one) => ("name" in one ? String(one.name) : "StandardError"));
    const catches = (names.length > 0 ? names : ["StandardError"]).map((name) =>
      name === "Exception" ? ANYTHING : name === "StandardError" ? ANY_ERROR : name,
    );
    handlers.push({
      catches,
      target: lowering.lower(clause.reference),
      body: lowering.lower(clause.statements),
      at: lowering.tree.offsetOf(clause),
    });
  }
  const [otherwise, last] = [node.elseClause, node.ensureClause].map((clause) =>
    clause ? lowering.lower(clause.statements) : undefined,
  );
  const attempt: Node = { kind: "try", body: lowering.lower(node.statements), handlers, otherwise, finally: last };
  const retries = (inner: p.Node): boolean =>
    inner instanceof lowering.tree.kinds.RetryNode || inner.compactChildNodes().some(retries);
  return node.rescueClause && retries(node.rescueClause)
    ? { kind: "while", test: constant(true), body: jump("break", attempt, at) }
    : attempt;
}

function cases(lowering: Lowering, node: p.CaseNode, at: number): Node {
  return holding(lowering.lower(node.predicate), at, (subject) => {
    const matches = (pattern: p.Node): Node => {
      const value = lowering.lower(pattern);
      if (!node.predicate) return value;
      return pattern instanceof lowering.tree.kinds.ConstantReadNode && /[a-z]/.test(pattern.name)
        ? methodCall(subject, "is_a?", [value], at)
        : binary("==", subject, value);
    };
    const arms = node.conditions.flatMap((arm) =>
      arm instanceof lowering.tree.kinds.WhenNode
        ? [[anyOf(arm.conditions.map(matches)), lowering.lower(arm.statements), lowering.tree.offsetOf(arm)] as const]
        : [],
    );
    return cascade(arms, lowering.lower(node.elseClause));
  });
}

export function lowerControl(lowering: Lowering, node: p.Node, at: number): Node | undefined {
  const { kinds } = lowering.tree;
  if (node instanceof kinds.IfNode)
    return conditional(
      lowering.lower(node.predicate),
      lowering.lower(node.statements),
      lowering.lower(node.subsequent),
      at,
    );
  if (node instanceof kinds.UnlessNode)
    return conditional(
      lowering.lower(node.predicate),
      lowering.lower(node.elseClause),
      lowering.lower(node.statements),
      at,
    );
  if (node instanceof kinds.AndNode || node instanceof kinds.OrNode)
    return logical(node instanceof kinds.AndNode ? "and" : "or", lowering.lower(node.left), lowering.lower(node.right));
  if (node instanceof kinds.WhileNode || node instanceof kinds.UntilNode) {
    const test = lowering.lower(node.predicate);
    return {
      kind: "while",
      test: node instanceof kinds.WhileNode ? test : negation(test),
      body: lowering.lower(node.statements),
    };
  }
  if (node instanceof kinds.ForNode)
    return {
      kind: "each",
      target: lowering.lower(node.index),
      over: lowering.lower(node.collection),
      body: lowering.lower(node.statements),
      at,
    };
  if (node instanceof kinds.CaseNode) return cases(lowering, node, at);
  if (node instanceof kinds.BeginNode) return begin(lowering, node, at);
  if (node instanceof kinds.RescueModifierNode) {
    return {
      kind: "try",
      body: lowering.lower(node.expression),
      handlers: [{ catches: [ANY_ERROR], body: lowering.lower(node.rescueExpression), at }],
    };
  }
  if (node instanceof kinds.SuperNode || node instanceof kinds.ForwardingSuperNode) {
    const own = lowering.method.parameters.flatMap(({ target, takes }) =>
      takes ? [] : [target.kind === "default" ? target.target : target],
    );
    return methodCall(
      variable(SUPER, at),
      lowering.method.name,
      node instanceof kinds.SuperNode ? lowering.all(node.arguments_?.arguments_) : own,
      at,
    );
  }
  if (node instanceof kinds.RetryNode) return jump("continue", NULL, at);
  if (node instanceof kinds.YieldNode)
    return application(variable(BLOCK, at), lowering.all(node.arguments_?.arguments_), at);
  if (!(node instanceof kinds.ReturnNode || node instanceof kinds.BreakNode || node instanceof kinds.NextNode))
    return undefined;
  const values = lowering.all(node.arguments_?.arguments_);
  const how = node instanceof kinds.ReturnNode ? "return" : node instanceof kinds.BreakNode ? "break" : "continue";
  return jump(how, values.length > 1 ? listOf(values) : (values[0] ?? NULL), at);
}
