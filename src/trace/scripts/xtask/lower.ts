import {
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
  listOf,
  logical,
  methodCall,
  negation,
  type Node,
  NULL,
  type Pair,
  SELF,
  sequence,
  variable,
} from "../engine/syntax.ts";
import { named, NO_PIECE, part, type Piece, unescaped } from "../lezer.ts";
import type { Crate, Module } from "./crate.ts";
import { implementedType } from "./items.ts";
import { lowerMacro } from "./macros.ts";
import { YES, elements, allOf, lowerPattern } from "./patterns.ts";

/** `Ok(x)` and `Some(x)` are lowered to `x`, and `None` to null. The names of other crates start with `::`. */
class Lowering {
  /** What the module imports from other crates. */
  private readonly imported: ReadonlySet<string>;
  private selfType = "";

  constructor(
    private readonly crate: Crate,
    module: Module,
  ) {
    const uses = module.items
      .filter(({ piece }) => piece.name === "UseDeclaration")
      .map(({ piece }) => piece.text.replace(/.*?use /s, "").match(/\w+/g) ?? []);
    this.imported = new Set(
      uses
        .filter(([root = ""]) => !this.isOwn(root))
        .flat()
        .filter((name) => name !== "self"),
    );
  }

  private isOwn(root: string): boolean {
    return /^(crate|self|super|Self|xtask)$/.test(root) || this.crate.ownNames.has(root);
  }

  private path({ text, from }: Piece): Node {
    const segments = text
      .replace(/(::)?<.*>/s, "")
      .split("::")
      .map((name) => (name === "Self" ? this.selfType : name));
    const [root = ""] = segments;
    const [name = "", owner] = segments.toReversed();
    if (text === "self") return variable(SELF, from);
    if (this.imported.has(root) || (owner !== undefined && !this.isOwn(root)))
      return variable(`::${segments.slice(-2).join(".")}`, from);
    if (owner === undefined || !this.crate.ownNames.has(owner)) return variable(name, from);
    return attribute(variable(/^[a-z]/.test(owner) ? `%mod ${owner}` : owner, from), name, from);
  }

  private match(pattern: Piece, value: Node): Node {
    return lowerPattern(pattern, value, (piece) => this.lower(piece));
  }

  private binding(piece: Piece): Node {
    const equals = piece.parts.findIndex(({ text }) => text === "=");
    const pattern = piece.parts.slice(1).find(({ name }) => name !== "mut") ?? NO_PIECE;
    const value = equals < 0 ? NULL : this.lower(part(piece, equals + 1));
    const test = holding(value, piece.from, (held) => this.match(pattern, held));
    return named(piece, "else")
      ? conditional(
          test,
          NULL,
          this.lower(piece.parts.findLast(({ name }) => name === "Block") ?? NO_PIECE),
          piece.from,
        )
      : test;
  }

  private functionOf(piece: Piece, name: string): Node {
    const declared = (named(piece, "ParamList")?.parts ?? []).filter((one) => one.name === "Parameter");
    const holders = declared.map((_, index) => variable(`%parameter${index}`));
    const bindings = declared.map((one, index) =>
      this.match(one.parts.find((word) => word.name !== "mut") ?? NO_PIECE, holders[index] ?? NULL),
    );
    const body = sequence([...bindings, this.lower(part(piece, -1))]);
    return {
      kind: "function",
      name,
      parameters: holders.map((target) => ({ target })),
      body,
      lexical: name === "",
      at: piece.from,
    };
  }

  private methods(piece: Piece): Node {
    this.selfType = piece.name === "ImplItem" ? implementedType(piece) : "";
    const bodies = elements(part(piece, -1)).filter((one) => one.name === "FunctionItem" && named(one, "Block"));
    return sequence(
      bodies.map((one) => {
        const name = named(one, "BoundIdentifier")?.text ?? "";
        const target = this.crate.ownNames.has(this.selfType)
          ? attribute(variable(this.selfType), name, one.from)
          : variable(`%extension ${name}`);
        return assignment(target, this.functionOf(one, name));
      }),
    );
  }

  private call(piece: Piece): Node {
    const callee = part(piece, 0).name === "GenericFunction" ? part(part(piece, 0), 0) : part(piece, 0);
    const args = elements(part(piece, 1)).map((one) => this.lower(one));
    if (callee.name !== "FieldExpression") return application(this.lower(callee), args, piece.from);
    const { text: name, from: at } = part(callee, -1);
    const object = this.lower(part(callee, 0));
    if (!this.crate.extensions.has(name)) return methodCall(object, name, args, at);
    return intrinsic("%extended", [object, constant(name), variable(`%extension ${name}`), ...args], at);
  }

  private arms(piece: Piece): Node {
    return holding(this.lower(part(piece, 1)), piece.from, (subject) => {
      const arms = elements(part(piece, -1)).map((arm) => {
        const [pattern = NO_PIECE, ...rest] = elements(arm);
        const guard = named(arm, "Guard");
        const test = allOf([this.match(pattern, subject), guard ? this.lower(part(guard, 1)) : YES]);
        return [test, this.lower(rest.at(-1) ?? NO_PIECE), arm.from] as const;
      });
      // A match is exhaustive, so the last arm takes whatever is left.
      const [test = NULL, body = NULL] = arms.at(-1) ?? [];
      return cascade(arms.slice(0, -1), sequence([test, body]));
    });
  }

  block(pieces: readonly Piece[], scoped: boolean): Node {
    const isItem = ({ name }: Piece): boolean => name === "FunctionItem" || name === "ImplItem";
    return sequence(
      [...pieces.filter(isItem), ...pieces.filter((one) => !isItem(one))].map((one) => this.lower(one)),
      scoped,
    );
  }

  private lower(piece: Piece): Node {
    const at = piece.from;
    const child = (index: number): Node => this.lower(part(piece, index));
    const operator = part(piece, 1).text;
    switch (piece.name) {
      case "String":
        return constant(unescaped(piece.text.slice(1, -1)));
      case "RawString":
      case "Char":
        return constant(piece.text.replace(/^r?#*["']|["']#*$/g, ""));
      case "Integer":
        return constant(Number.parseInt(piece.text.replaceAll("_", ""), 10));
      case "Boolean":
        return constant(piece.text === "true");
      case "Identifier":
      case "ScopedIdentifier":
      case "TypeIdentifier":
      case "ScopedTypeIdentifier":
      case "self":
        return this.path(piece);
      case "FunctionItem": {
        const name = named(piece, "BoundIdentifier")?.text ?? "";
        return assignment(variable(name), this.functionOf(piece, name));
      }
      case "ClosureExpression":
        return this.functionOf(piece, "");
      case "ImplItem":
      case "TraitItem":
        return this.methods(piece);
      case "ConstItem":
      case "StaticItem":
        return assignment(
          variable(named(piece, "BoundIdentifier")?.text ?? ""),
          this.lower(elements(piece).at(-1) ?? NO_PIECE),
        );
      case "LetDeclaration":
        return this.binding(piece);
      case "LetChain":
        return allOf(piece.parts.filter(({ text }) => text !== "&&").map((one) => this.lower(one)));
      case "Block":
        return this.block(elements(piece), true);
      case "ExpressionStatement":
        return sequence([
          ...elements(piece).map((one) => this.lower(one)),
          ...(piece.text.endsWith(";") ? [NULL] : []),
        ]);
      case "ParenthesizedExpression":
      case "UnsafeBlock":
        return child(1);
      case "ReferenceExpression":
        return child(-1);
      case "TypeCastExpression":
      case "AwaitExpression":
        return child(0);
      case "ArrayExpression":
      case "TupleExpression":
        return listOf(elements(piece).map((one) => this.lower(one)));
      case "UnitExpression":
        return NULL;
      case "StructExpression": {
        const pairs = elements(part(piece, -1)).map((field): Pair => [
          field.name.startsWith("Base") ? undefined : constant(part(field, 0).text),
          this.lower(part(field, -1)),
        ]);
        return { kind: "call", callee: child(0), args: [], named: pairs, at };
      }
      case "FieldExpression":
        return {
          kind: "member",
          object: child(0),
          key: part(piece, -1).name === "Integer" ? child(-1) : constant(part(piece, -1).text),
          at,
        };
      case "IndexExpression":
        return { kind: "member", object: child(0), key: child(2), at };
      case "CallExpression":
        return this.call(piece);
      case "MacroInvocation":
        return lowerMacro(piece, (one) => this.lower(one));
      case "TryExpression":
        return holding(child(0), part(piece, -1).from + piece.text.length, (held) =>
          conditional(
            intrinsic("%is", [held, constant("Err")], at),
            jump("return", intrinsic("Err", [], at), at),
            intrinsic("%succeeded", [held], at),
            at,
          ),
        );
      case "UnaryExpression":
        return part(piece, 0).text === "!"
          ? negation(child(1))
          : part(piece, 0).text === "-"
            ? binary("-", constant(0), child(1))
            : child(1);
      case "BinaryExpression":
        return operator === "&&" || operator === "||"
          ? logical(operator === "&&" ? "and" : "or", child(0), child(-1))
          : binary(operator, child(0), child(-1));
      case "AssignmentExpression":
        return assignment(
          child(0),
          part(piece, 1).name === "UpdateOp" ? binary(operator.slice(0, -1), child(0), child(-1)) : child(-1),
          false,
        );
      case "IfExpression":
        return sequence([conditional(child(1), child(2), piece.parts.length > 3 ? child(-1) : NULL, at)], true);
      case "MatchExpression":
        return sequence([this.arms(piece)], true);
      case "ForExpression": {
        const item = variable(`%item${at}`);
        return {
          kind: "each",
          target: item,
          over: child(-2),
          body: sequence([this.match(part(piece, -4), item), child(-1)], true),
          at,
        };
      }
      case "WhileExpression":
      case "LoopExpression":
        return { kind: "while", test: piece.name === "LoopExpression" ? YES : child(-2), body: child(-1) };
      case "ReturnExpression":
        return jump("return", piece.parts.length > 1 ? child(1) : NULL, at);
      case "BreakExpression":
      case "ContinueExpression":
        return jump(piece.name === "BreakExpression" ? "break" : "continue", NULL, at);
      default:
        return derived([]);
    }
  }
}

export const lowerModule = (crate: Crate, module: Module): Node =>
  new Lowering(crate, module).block(
    module.items.map(({ piece }) => piece),
    false,
  );
