import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { Data } from "./data.ts";
import { UnreadableFile } from "./errors.ts";
import { MAX_NESTING } from "./limits.ts";
import type { Source } from "./source.ts";

const keyNames = (key: AST.TOMLKey): string[] => key.keys.map((part) => ("name" in part ? part.name : part.value));

function refuseDeep({ value }: Data, depth: number): void {
  if (depth > MAX_NESTING) throw new RangeError();
  if (typeof value === "object") value?.forEach((item: Data) => refuseDeep(item, depth + 1));
}

export function parseToml(file: Source): Data {
  const spanOf = (node: AST.TOMLNode, start = node.range[0]) => ({
    file,
    start,
    valueStart: node.range[0],
    end: node.range[1],
  });

  /** The table at `path`, made where it is missing. A number picks an item of an array of tables. */
  function descend(from: Data, path: readonly (string | number)[], owner: AST.TOMLNode): Data {
    return path.reduce<Data>((table, name, index) => {
      const fresh = new Data(typeof path[index + 1] === "number" ? [] : new Map(), spanOf(owner));
      if (Array.isArray(table.value)) return (table.value[Number(name)] ??= fresh);
      if (!(table.value instanceof Map)) return fresh;
      const existing = table.value.get(String(name));
      // `[a]` may be written after `[a.b]`; its own header is where it stands.
      const isLateHeader = existing?.isMap && owner.type === "TOMLTable" && index === path.length - 1;
      const next = isLateHeader ? new Data(existing.value, spanOf(owner)) : (existing ?? fresh);
      table.value.set(String(name), next);
      return next;
    }, from);
  }

  function assign(table: Data, pair: AST.TOMLKeyValue): void {
    const names = keyNames(pair.key);
    const { value } = descend(table, names.slice(0, -1), pair);
    if (value instanceof Map) value.set(names.at(-1) ?? "", convert(pair.value, pair.range[0]));
  }

  function convert(node: AST.TOMLContentNode, start?: number): Data {
    const span = spanOf(node, start);
    if (node.type === "TOMLArray")
      return new Data(
        node.elements.map((item) => convert(item)),
        span,
      );
    if (node.type === "TOMLValue")
      return new Data(node.value instanceof Date ? node.value.toISOString() : node.value, span);
    const table = new Data(new Map(), span);
    for (const pair of node.body) assign(table, pair);
    return table;
  }

  try {
    const [top] = parseTOML(file.text, { tomlVersion: "1.1" }).body;
    const root = new Data(new Map(), spanOf(top, 0));
    for (const node of top.body) {
      if (node.type === "TOMLKeyValue") assign(root, node);
      else {
        const table = descend(root, node.resolvedKey, node);
        for (const pair of node.body) assign(table, pair);
      }
    }
    refuseDeep(root, 0);
    return root;
  } catch (error) {
    const { path } = file.locate(0);
    if (error instanceof RangeError) throw new UnreadableFile(path, `TOML nested over ${MAX_NESTING} deep`);
    if (error instanceof ParseError)
      throw new UnreadableFile(path, `not valid TOML: ${error.message}`, error.lineNumber);
    throw error;
  }
}
