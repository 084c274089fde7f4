import { joinSources, type Location, sliceSource, type Source } from "../../../../repo/source.ts";
import { Cursor, type Expression, NAME } from "./expression.ts";

export interface Parameter {
  readonly name: string;
  readonly isVariadic: boolean;
  readonly isExported: boolean;
  readonly fallback: Expression | undefined;
}

export interface Dependency {
  readonly name: string;
  readonly args: readonly Expression[];
}

export type Attributes = ReadonlyMap<string, readonly Expression[]>;

export interface Recipe {
  readonly name: string;
  readonly at: Location;
  readonly attributes: Attributes;
  readonly parameters: readonly Parameter[];
  readonly before: readonly Dependency[];
  /** Those after `&&`. */
  readonly after: readonly Dependency[];
  /** Without the indent. */
  readonly lines: readonly Source[];
}

export interface Justfile {
  readonly settings: Map<string, Expression>;
  readonly variables: Map<string, { readonly value: Expression; readonly isExported: boolean }>;
  readonly aliases: Map<string, string>;
  readonly recipes: Recipe[];
  readonly imports: { readonly path: Expression; readonly isOptional: boolean }[];
  /** Each module's path, where one is given. */
  readonly modules: Map<string, Expression | undefined>;
}

const PATH = /[A-Za-z_][\w-]*(?:::[\w-]+)*/y;
const END_OF_LINE = /(?:#.*)?(?:\n|$)/y;

function readAttributes(cursor: Cursor): Attributes {
  const attribute = (): [string, Expression[]] => {
    const name = cursor.expect(NAME);
    const argument = (): Expression => {
      cursor.take(/[\w-]+\s*=(?!=)/y);
      return cursor.expression();
    };
    if (cursor.take(/:/y)) return [name, [cursor.expression()]];
    return [name, cursor.take(/\(/y) ? cursor.until(/\)/y, argument) : []];
  };
  const attributes: [string, Expression[]][] = [];
  while (cursor.take(/\[/y)) {
    attributes.push(...cursor.until(/\]/y, attribute));
    cursor.take(/(?:\s|#.*)*/y);
  }
  return new Map(attributes);
}

function readDependencies(cursor: Cursor): Dependency[] {
  const dependencies: Dependency[] = [];
  for (;;) {
    const hasArguments = cursor.take(/\(/y) !== undefined;
    const name = cursor.take(PATH);
    if (name === undefined) return dependencies;
    dependencies.push({ name, args: hasArguments ? cursor.until(/\)/y, () => cursor.expression()) : [] });
  }
}

function readBody(cursor: Cursor): Source[] {
  const { source } = cursor;
  const line = /[ \t].*(?:\n|$)|\n/y;
  const lines: Source[] = [];
  let indent: number | undefined;
  line.lastIndex = cursor.offset;
  for (let match = line.exec(source.text); match; match = line.exec(source.text)) {
    cursor.offset = line.lastIndex;
    const text = match[0].trimEnd();
    const own = text.length - text.trimStart().length;
    if (text !== "")
      lines.push(sliceSource(source, match.index + Math.min(own, (indent ??= own)), match.index + text.length));
  }
  return lines;
}

function readRecipe(cursor: Cursor, attributes: Attributes): Recipe {
  cursor.take(/@/y);
  const name = cursor.expect(NAME);
  const { at } = cursor;
  const parameters: Parameter[] = [];
  while (!cursor.take(/:/y)) {
    const isVariadic = cursor.take(/[+*]/y) !== undefined;
    const isExported = cursor.take(/\$/y) !== undefined;
    parameters.push({
      isVariadic,
      isExported,
      name: cursor.expect(NAME),
      fallback: cursor.take(/=/y) ? cursor.value() : undefined,
    });
  }
  const before = readDependencies(cursor);
  const after = cursor.take(/&&/y) ? readDependencies(cursor) : [];
  cursor.expect(END_OF_LINE);
  return { name, at, attributes, parameters, before, after, lines: readBody(cursor) };
}

/** Reads one item that is not a recipe; false if the next is none. Each keyword may also be a recipe's name. */
function readDeclaration(cursor: Cursor, file: Justfile): boolean {
  const assigned = (): Expression | undefined => (cursor.take(/:=/y) ? cursor.expression() : undefined);
  const modifier = cursor.take(/(?:(?:export|eager)[ \t]+)*(?=[\w-]+[ \t]*:=)/y);
  if (modifier !== undefined) {
    const name = cursor.expect(NAME);
    cursor.expect(/:=/y);
    file.variables.set(name, { value: cursor.expression(), isExported: modifier.includes("export") });
  } else if (cursor.take(/set(?=[ \t]+[\w-]+[ \t]*(:=|#|\n|$))/y)) {
    file.settings.set(cursor.expect(NAME), assigned() ?? { kind: "name", name: "true" });
  } else if (cursor.take(/alias(?=[ \t]+[\w-]+[ \t]*:=)/y)) {
    const name = cursor.expect(NAME);
    cursor.expect(/:=/y);
    file.aliases.set(name, cursor.expect(PATH));
  } else if (cursor.take(/import(?=\??[ \t]*x?['"])/y)) {
    file.imports.push({ isOptional: cursor.take(/\?/y) !== undefined, path: cursor.value() });
  } else if (cursor.take(/mod\??(?=[ \t]+[\w-]+[ \t]*(x?['"]|#|\n|$))/y)) {
    file.modules.set(cursor.expect(NAME), cursor.take(/(?=x?['"])/y) === undefined ? undefined : cursor.value());
  } else if (cursor.take(/[\w-]+\([^)\n]*\)[ \t]*:=/y)) {
    // A call of a user's function is an unknown value.
    cursor.expression();
  } else return cursor.take(/unexport[ \t]+[\w-]+(?=[ \t]*(#|\n|$))/y) !== undefined;
  return true;
}

export function parseJustfile(source: Source): Justfile {
  const file: Justfile = {
    settings: new Map(),
    variables: new Map(),
    aliases: new Map(),
    recipes: [],
    imports: [],
    modules: new Map(),
  };
  const cursor = new Cursor(source);
  for (cursor.take(/(?:\s|#.*)*/y); cursor.offset < source.text.length; cursor.take(/(?:\s|#.*)*/y)) {
    const attributes = readAttributes(cursor);
    if (readDeclaration(cursor, file)) cursor.expect(END_OF_LINE);
    else file.recipes.push(readRecipe(cursor, attributes));
  }
  return file;
}

/** Fills in each `{{ … }}`. */
export function interpolate(line: Source, evaluate: (expression: Expression) => string): Source {
  const parts: Source[] = [];
  let done = 0;
  for (let start = line.text.indexOf("{{"); start >= 0; start = line.text.indexOf("{{", done)) {
    const cursor = new Cursor(line, start + 2);
    const text =
      cursor.take(/\{\{/y) ??
      cursor
        .until(/\}\}/y, () => cursor.expression())
        .map(evaluate)
        .join("");
    parts.push(sliceSource(line, done, start), { text, locate: () => line.locate(start) });
    done = cursor.offset;
  }
  return joinSources([...parts, sliceSource(line, done)]);
}
