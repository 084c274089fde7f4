import type * as p from "@ruby/prism/src/nodes.js";
import type { Source } from "../../../repo/source.ts";
import {
  assignment,
  attribute,
  binary,
  BLOCK,
  CAUGHT,
  constant,
  derived,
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
  type Parameter,
  SELF,
  sequence,
  spread,
  variable,
  withDefault,
} from "../engine/syntax.ts";
import { parseRuby, type RubyTree } from "./parse.ts";
import { lowerControl } from "./lower-control.ts";

const OPERATORS = /^(==|!=|[<>]=?|[-+*/%|&]|>>)$/;

/** `x = 1`, `x += 1`, `x ||= 1` and `x &&= 1`, for any kind of variable, and the targets of a multiple assignment. */
const WRITE = /(Variable|Constant|Call|Index)(Operator|Or|And)?(Write|Target)Node$/;

export class Lowering {
  constructor(
    readonly tree: RubyTree,
    /** The method being lowered, which is the one that `super` calls. */
    readonly method: { name: string; parameters: readonly Parameter[] } = { name: "", parameters: [] },
    /** Inside `class << self`, a method belongs to the class itself. */
    private readonly isSingleton = false,
  ) {}

  all(nodes: readonly p.Node[] | undefined): Node[] {
    return (nodes ?? []).map((node) => this.lower(node));
  }

  private pairs(elements: readonly p.Node[]): Pair[] {
    return elements.map((one) => [
      one instanceof this.tree.kinds.AssocNode ? this.lower(one.key) : undefined,
      this.lower(one.compactChildNodes().at(-1)),
    ]);
  }

  private parameters(node: p.Node | null): Parameter[] {
    const { kinds } = this.tree;
    if (node instanceof kinds.BlockParametersNode) return this.parameters(node.parameters);
    if (node instanceof kinds.NumberedParametersNode)
      return Array.from({ length: node.maximum }, (_, index) => ({ target: variable(`_${index + 1}`) }));
    if (!(node instanceof kinds.ParametersNode)) return node ? [{ target: variable("it") }] : [];
    const group = (nodes: readonly (p.Node | null)[], takes?: Parameter["takes"]): Parameter[] =>
      nodes.flatMap((one) => {
        if (!one) return [];
        const target = "name" in one ? variable(String(one.name)) : this.lower(one);
        return [
          {
            target: withDefault(
              target,
              one instanceof kinds.OptionalParameterNode || one instanceof kinds.OptionalKeywordParameterNode
                ? this.lower(one.value)
                : undefined,
            ),
            takes,
          },
        ];
      });
    return [
      ...group([...node.requireds, ...node.optionals]),
      ...group([node.rest], "rest"),
      ...group(node.keywords, "named"),
      ...group([node.keywordRest], "named-rest"),
      ...group([node.block], "block"),
    ];
  }

  private block(node: p.Node | null, isLambda: boolean, at: number): Node | undefined {
    const { kinds } = this.tree;
    if (node instanceof kinds.BlockNode || node instanceof kinds.LambdaNode) {
      return {
        kind: "function",
        name: "",
        parameters: this.parameters(node.parameters),
        body: lazily(() => this.lower(node.body)),
        style: isLambda ? undefined : "block",
        lexical: true,
        at,
      };
    }
    if (!(node instanceof kinds.BlockArgumentNode)) return undefined;
    if (!(node.expression instanceof kinds.SymbolNode))
      return node.expression ? this.lower(node.expression) : variable(BLOCK, at);
    const item = variable("it", at);
    return {
      kind: "function",
      name: "",
      parameters: [{ target: item }],
      body: methodCall(item, node.expression.unescaped.value, [], at),
      lexical: true,
      at,
    };
  }

  private call(node: p.CallNode, at: number): Node {
    const { name } = node;
    const given = node.arguments_?.arguments_ ?? [];
    const last = given.at(-1);
    const named = last instanceof this.tree.kinds.KeywordHashNode ? this.pairs(last.elements) : undefined;
    const args = this.all(named ? given.slice(0, -1) : given);
    const [first = NULL] = args;
    const receiver = node.receiver ? this.lower(node.receiver) : variable(SELF, at);
    if (name === "!") return negation(receiver);
    if (OPERATORS.test(name)) return binary(name, receiver, first);
    if (name === "[]=") return assignment({ kind: "member", object: receiver, key: first, at }, args.at(-1) ?? NULL);
    if (/\w=$/.test(name)) return assignment(attribute(receiver, name.slice(0, -1), at), first);
    if (!node.receiver && name === "block_given?") return variable(BLOCK, at);
    if (!node.receiver && /^(raise|fail)$/.test(name) && given.length === 0)
      return jump("throw", variable(CAUGHT, at), at);
    const block = this.block(node.block, name === "lambda", at);
    if (block && /^(lambda|proc)$/.test(name)) return block;
    return { kind: "call", callee: attribute(receiver, name, at), args, named, block, at };
  }

  private write(node: p.Node, at: number): Node {
    const object = "receiver" in node && node.receiver ? this.lower(node.receiver) : variable(SELF, at);
    const name = "readName" in node ? node.readName : "name" in node ? String(node.name).replace(/=$/, "") : "";
    const index = node.constructor.name.startsWith("Index")
      ? node.compactChildNodes()[1]?.compactChildNodes()[0]
      : undefined;
    const key = index ? this.lower(index) : constant(name);
    const target: Node =
      "receiver" in node || name.startsWith("@") ? { kind: "member", object, key, at } : variable(name, at);
    const given = node.compactChildNodes().at(-1);
    const [, , operator, role] = WRITE.exec(node.constructor.name) ?? [];
    if (role === "Target") return target;
    const value = this.lower(given);
    const combined =
      "binaryOperator" in node
        ? binary(node.binaryOperator, target, value)
        : operator
          ? logical(operator === "Or" ? "or" : "and", target, value)
          : value;
    return assignment(target, combined, "depth" in node ? node.depth === 0 : !name.startsWith("$"));
  }

  private definition(node: p.Node, at: number): Node | undefined {
    const { kinds } = this.tree;
    if (node instanceof kinds.DefNode) {
      const inner = new Lowering(this.tree, { name: node.name, parameters: this.parameters(node.parameters) });
      const method: Node = { kind: "function", ...inner.method, body: lazily(() => inner.lower(node.body)), at };
      return assignment(
        attribute(variable(SELF, at), node.receiver || this.isSingleton ? `self.${node.name}` : node.name, at),
        method,
      );
    }
    if (node instanceof kinds.SingletonClassNode) return new Lowering(this.tree, this.method, true).lower(node.body);
    if (!(node instanceof kinds.ClassNode || node instanceof kinds.ModuleNode)) return undefined;
    const bases = node instanceof kinds.ClassNode && node.superclass ? [this.lower(node.superclass)] : [];
    return assignment(this.lower(node.constantPath), {
      kind: "class",
      name: node.name,
      bases,
      body: this.lower(node.body),
    });
  }

  lower(node: p.Node | null | undefined): Node {
    if (!node) return NULL;
    const { kinds } = this.tree;
    const at = this.tree.offsetOf(node);
    const kind = node.constructor.name;
    const children = (): Node[] => this.all(node.compactChildNodes());
    if (node instanceof kinds.CallNode)
      return this.call(node, node.messageLoc ? this.tree.offsetOf({ location: node.messageLoc }) : at);
    if (node instanceof kinds.StringNode || node instanceof kinds.SymbolNode) return constant(node.unescaped.value);
    if (node instanceof kinds.XStringNode) return intrinsic("%backticks", [constant(node.unescaped.value)], at);
    if (node instanceof kinds.IntegerNode || node instanceof kinds.FloatNode) return constant(Number(node.value));
    if (node instanceof kinds.HashNode || node instanceof kinds.KeywordHashNode)
      return { kind: "record", pairs: this.pairs(node.elements) };
    if (node instanceof kinds.LambdaNode) return this.block(node, true, at) ?? NULL;
    if (node instanceof kinds.ConstantPathNode)
      return node.parent ? attribute(this.lower(node.parent), node.name ?? "", at) : variable(node.name ?? "", at);
    if (node instanceof kinds.MultiWriteNode)
      return assignment(
        listOf(children().slice(0, -1)),
        this.lower(node.value),
        !node.lefts.some((one) => "depth" in one && one.depth > 0),
      );
    if (WRITE.test(kind)) return this.write(node, at);
    if (/(Variable|Constant)ReadNode$|^RequiredParameterNode$/.test(kind)) {
      const name = "name" in node ? String(node.name) : "it";
      return name.startsWith("@") ? attribute(variable(SELF, at), name, at) : variable(name, at);
    }
    switch (kind) {
      case "NilNode":
        return NULL;
      case "TrueNode":
      case "FalseNode":
        return constant(kind === "TrueNode");
      case "SelfNode":
        return variable(SELF, at);
      case "SourceFileNode":
        return variable("__FILE__", at);
      case "ArrayNode":
      case "MultiTargetNode":
        return listOf(children());
      case "SplatNode":
        return spread(intrinsic("Array", children(), at));
      case "InterpolatedStringNode":
      case "InterpolatedSymbolNode":
        return { kind: "template", parts: children() };
      case "InterpolatedXStringNode":
        return intrinsic("%backticks", [{ kind: "template", parts: children() }], at);
      case "StatementsNode":
      case "ParenthesesNode":
      case "ElseNode":
      case "EmbeddedStatementsNode":
      case "EmbeddedVariableNode":
      case "ImplicitNode":
        return sequence(children());
      case "DefinedNode":
        return derived([]);
      default:
        return lowerControl(this, node, at) ?? this.definition(node, at) ?? derived(children());
    }
  }
}

export function lowerRuby(source: Source): Node {
  const tree = parseRuby(source);
  const lowering = new Lowering(tree);
  return sequence(
    tree.root.statements.body.map((one) => ({ kind: "discard", value: lowering.lower(one), at: tree.offsetOf(one) })),
  );
}
