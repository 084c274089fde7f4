import type * as t from "@babel/types";
import type { Source } from "../../../repo/source.ts";
import {
  ANYTHING,
  application,
  assignment,
  attribute,
  binary,
  cascade,
  conditional,
  constant,
  derived,
  holding,
  intrinsic,
  jump,
  lazily,
  listOf,
  logical,
  methodCall,
  negation,
  type Node,
  NULL,
  type Pair,
  SELF,
  sequence,
  spread,
  SUPER,
  variable,
  withDefault,
  YIELDED,
} from "../engine/syntax.ts";
import { parseJavaScript, withMarkers } from "./parse.ts";
import { imports, exported, exportsOf } from "./lower-modules.ts";

const keyOf = ({ key, computed }: { key: t.Node; computed?: boolean | null }): Node =>
  !computed && key.type === "Identifier"
    ? constant(key.name)
    : key.type === "PrivateName"
      ? constant(key.id.name)
      : lower(key);

function functionOf(node: t.Function, name = ""): Node {
  const parameters = node.params.map((parameter) =>
    parameter.type === "RestElement"
      ? ({ target: lower(parameter.argument), takes: "rest" } as const)
      : { target: lower(parameter) },
  );
  const body = lazily(() =>
    node.body.type === "BlockStatement" ? sequence([statements(node.body.body), NULL]) : lower(node.body),
  );
  const isGetter = "kind" in node && node.kind === "get";
  const style = node.generator ? "generator" : node.async ? "async" : isGetter ? "getter" : undefined;
  return {
    kind: "function",
    name,
    parameters,
    body,
    style,
    lexical: node.type === "ArrowFunctionExpression",
    at: node.start ?? 0,
  };
}

function classOf(node: t.Class): Node {
  const members = node.body.body.map((inner): Node => {
    const isMethod = inner.type === "ClassMethod" || inner.type === "ClassPrivateMethod";
    if (!isMethod && inner.type !== "ClassProperty" && inner.type !== "ClassPrivateProperty") return NULL;
    const value = isMethod ? functionOf(inner) : lower(inner.value);
    return assignment({ kind: "member", object: variable(SELF), key: keyOf(inner), at: inner.start ?? 0 }, value);
  });
  return {
    kind: "class",
    name: node.id?.name ?? "",
    bases: node.superClass ? [lower(node.superClass)] : [],
    body: sequence(members),
  };
}

function pairOf(node: t.ObjectMember | t.SpreadElement | t.RestElement): Pair {
  if (node.type === "SpreadElement" || node.type === "RestElement") return [undefined, lower(node.argument)];
  return [keyOf(node), node.type === "ObjectMethod" ? functionOf(node) : lower(node.value)];
}

const isHoisted = (node: t.Node): boolean =>
  node.type === "FunctionDeclaration" ||
  (node.type === "ExportNamedDeclaration" && node.declaration?.type === "FunctionDeclaration");

const statements = (nodes: readonly t.Node[], scoped = false): Node =>
  sequence([...nodes.filter(isHoisted), ...nodes.filter((node) => !isHoisted(node))].map(lower), scoped);

function switchOf(node: t.SwitchStatement, at: number): Node {
  // A case runs on into the next until it breaks.
  const from = (index: number): Node => statements(node.cases.slice(index).flatMap(({ consequent }) => consequent));
  const fallback = node.cases.findIndex(({ test }) => !test);
  const choice = holding(lower(node.discriminant), at, (subject) => {
    const arms = node.cases.flatMap(({ test, start }, index) =>
      test ? [[binary("==", subject, lower(test)), from(index), start ?? at] as const] : [],
    );
    return cascade(arms, fallback < 0 ? NULL : from(fallback));
  });
  return { kind: "each", target: NULL, over: listOf([NULL]), body: choice, at };
}

function operation(operator: string, left: Node, right: Node, at: number): Node {
  if (operator === "&&" || operator === "||" || operator === "??")
    return logical(operator === "&&" ? "and" : operator === "||" ? "or" : "??", left, right);
  if (operator === "instanceof") return methodCall(left, "is_a?", [right], at);
  return binary(operator.replace(/^([=!])==$/, "$1="), left, right);
}

const textOf = ({ value }: t.TemplateElement): Node => constant(withMarkers(value.cooked ?? value.raw));

function lowerStatement(node: t.Node, at: number): Node {
  switch (node.type) {
    case "ExpressionStatement":
      return { kind: "discard", value: lower(node.expression), at };
    case "BlockStatement":
      return statements(node.body, true);
    case "VariableDeclaration":
      return sequence(
        node.declarations.map(({ id, init }) => {
          const isNamed =
            id.type === "Identifier" &&
            (init?.type === "ArrowFunctionExpression" || init?.type === "FunctionExpression");
          return assignment(lower(id), isNamed ? functionOf(init, id.name) : lower(init));
        }),
      );
    case "FunctionDeclaration":
      return assignment(variable(node.id?.name ?? ""), functionOf(node, node.id?.name));
    case "ReturnStatement":
    case "ThrowStatement":
      return jump(node.type === "ReturnStatement" ? "return" : "throw", lower(node.argument), at);
    case "BreakStatement":
    case "ContinueStatement":
      return jump(node.type === "BreakStatement" ? "break" : "continue", NULL, at);
    case "LabeledStatement":
      return lower(node.body);
    case "ForOfStatement":
    case "ForInStatement": {
      const target = lower(node.left.type === "VariableDeclaration" ? node.left.declarations[0]?.id : node.left);
      const over =
        node.type === "ForInStatement" ? intrinsic("Object.keys", [lower(node.right)], at) : lower(node.right);
      return sequence([{ kind: "each", target, over, body: lower(node.body), at }], true);
    }
    case "ForStatement":
      return sequence(
        [
          lower(node.init),
          {
            kind: "while",
            test: node.test ? lower(node.test) : constant(true),
            body: lower(node.body),
            step: lower(node.update),
          },
        ],
        true,
      );
    case "WhileStatement":
      return { kind: "while", test: lower(node.test), body: lower(node.body) };
    case "DoWhileStatement":
      return {
        kind: "while",
        test: constant(true),
        body: lower(node.body),
        step: conditional(lower(node.test), NULL, jump("break", NULL, at), at),
      };
    case "SwitchStatement":
      return switchOf(node, at);
    case "TryStatement": {
      const { handler, finalizer } = node;
      const handlers = handler
        ? [{ catches: [ANYTHING], target: lower(handler.param), body: lower(handler.body), at: handler.start ?? at }]
        : [];
      return { kind: "try", body: lower(node.block), handlers, finally: finalizer ? lower(finalizer) : undefined };
    }
    case "ImportDeclaration":
      return imports(node, at);
    case "ExportNamedDeclaration":
      return exportsOf(node, at);
    case "ExportDefaultDeclaration":
      return exported("default", lower(node.declaration), at);
    default:
      return derived([]);
  }
}

export function lower(node: t.Node | null | undefined): Node {
  if (!node) return NULL;
  const at = node.start ?? 0;
  switch (node.type) {
    case "StringLiteral":
      return constant(withMarkers(node.value));
    case "NumericLiteral":
    case "BooleanLiteral":
      return constant(node.value);
    case "NullLiteral":
      return NULL;
    case "Identifier":
      return node.name === "undefined" ? NULL : variable(withMarkers(node.name), at);
    case "ThisExpression":
      return variable(SELF, at);
    case "Super":
      return variable(SUPER, at);
    case "MetaProperty":
      return variable("%meta", at);
    case "Import":
      return variable("%importLater", at);
    case "PrivateName":
      return constant(node.id.name);
    case "TemplateLiteral":
      return {
        kind: "template",
        parts: node.quasis.flatMap((text, index) => [textOf(text), lower(node.expressions[index])]),
      };
    case "TaggedTemplateExpression":
      return application(
        lower(node.tag),
        [listOf(node.quasi.quasis.map(textOf)), ...node.quasi.expressions.map(lower)],
        at,
      );
    case "ArrayExpression":
    case "ArrayPattern":
      return listOf(node.elements.map(lower));
    case "ObjectExpression":
    case "ObjectPattern":
      return { kind: "record", pairs: node.properties.map(pairOf) };
    case "SpreadElement":
    case "RestElement":
      return spread(lower(node.argument));
    case "AssignmentPattern":
      return withDefault(lower(node.left), lower(node.right));
    case "TSParameterProperty":
      return lower(node.parameter);
    case "MemberExpression":
    case "OptionalMemberExpression":
      return {
        kind: "member",
        object: lower(node.object),
        key: keyOf({ key: node.property, computed: node.computed }),
        at,
      };
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression": {
      // In a chain over several lines, each call belongs to the line of its own name.
      const place = node.callee.type === "MemberExpression" ? (node.callee.property.start ?? at) : at;
      return application(
        node.callee.type === "Super" ? attribute(lower(node.callee), "constructor", at) : lower(node.callee),
        node.arguments.map(lower),
        place,
      );
    }
    case "ArrowFunctionExpression":
    case "FunctionExpression":
      return functionOf(node);
    case "ClassDeclaration":
    case "ClassExpression":
      return classOf(node);
    case "AwaitExpression":
      return { kind: "await", value: lower(node.argument), at };
    case "YieldExpression":
      return methodCall(variable(YIELDED, at), node.delegate ? "extend" : "push", [lower(node.argument)], at);
    case "UnaryExpression":
      if (node.operator === "!") return negation(lower(node.argument));
      if (node.operator === "typeof") return intrinsic("%typeof", [lower(node.argument)], at);
      return node.operator === "-" ? binary("-", constant(0), lower(node.argument)) : derived([lower(node.argument)]);
    case "UpdateExpression":
      return assignment(
        lower(node.argument),
        binary(node.operator.charAt(0), lower(node.argument), constant(1)),
        false,
      );
    case "BinaryExpression":
    case "LogicalExpression":
      return operation(node.operator, lower(node.left), lower(node.right), at);
    case "AssignmentExpression": {
      const [target, value] = [lower(node.left), lower(node.right)];
      return assignment(
        target,
        node.operator === "=" ? value : operation(node.operator.slice(0, -1), target, value, at),
        false,
      );
    }
    case "ConditionalExpression":
    case "IfStatement":
      return conditional(lower(node.test), lower(node.consequent), lower(node.alternate), at);
    case "SequenceExpression":
      return sequence(node.expressions.map(lower));
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
      return lower(node.expression);
    default:
      return lowerStatement(node, at);
  }
}

export const lowerJavaScript = (source: Source): Node => statements(parseJavaScript(source).body);
