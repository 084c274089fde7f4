import { Composer, type CST, isAlias, isMap, isScalar, isSeq, Lexer, type ParsedNode, Parser } from "yaml";
import { Data, type Scalar } from "./data.ts";
import { UnreadableFile } from "./errors.ts";
import { MAX_ALIAS_NODES, MAX_NESTING } from "./limits.ts";
import type { Source } from "./source.ts";

function refuse(file: Source, offset: number, reason: string): never {
  const { path, line } = file.locate(offset);
  throw new UnreadableFile(path, reason, line);
}

/** Drives the parser by hand, so that deep nesting is refused before the composer recurses into it. */
function* boundedTokens(file: Source): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(file.text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_NESTING) refuse(file, parser.offset, `YAML nested over ${MAX_NESTING} deep`);
  }
  yield* parser.end();
}

const isPlainScalar = (value: unknown): value is Scalar =>
  value === null || ["string", "number", "boolean"].includes(typeof value);

class Converter {
  private readonly anchors = new Map<string, { data: Data; size: number }>();
  private expandedNodes = 0;

  constructor(private readonly file: Source) {}

  convert(node: ParsedNode | null, keyStart: number | undefined): Data {
    const { file } = this;
    const [valueStart, end] = node?.range ?? [keyStart ?? 0, keyStart ?? 0];
    const span = { file, start: keyStart ?? valueStart, valueStart, end };
    if (!node) return new Data(null, span);
    if (isAlias(node)) {
      const target = this.anchors.get(node.source) ?? refuse(file, valueStart, `no anchor named &${node.source}`);
      this.expandedNodes += target.size;
      if (this.expandedNodes > MAX_ALIAS_NODES) refuse(file, valueStart, "aliases expand past 1,000,000 nodes");
      return target.data;
    }
    const before = this.expandedNodes++;
    let data: Data;
    if (isScalar(node)) {
      // A block scalar's header line (`|`, perhaps with a comment) is not part of its text.
      if (node.type?.startsWith("BLOCK"))
        span.valueStart = Math.min(end, file.text.indexOf("\n", valueStart) + 1 || end);
      data = new Data(isPlainScalar(node.value) ? node.value : node.source, span);
    } else {
      const value = isSeq(node) ? node.items.map((item) => this.convert(item, undefined)) : this.entries(node);
      const last = [...value.values()].at(-1)?.span.end ?? 0;
      // A block collection's range runs on over the comments that introduce whatever follows it.
      if (!node.flow && last > valueStart) span.end = last;
      data = new Data(value, span, node.tag);
    }
    if (node.anchor) this.anchors.set(node.anchor, { data, size: this.expandedNodes - before });
    return data;
  }

  private entries(node: ParsedNode): Map<string, Data> {
    const entries = new Map<string, Data>();
    const merged: Data[] = [];
    for (const pair of isMap(node) ? node.items : []) {
      const key = isScalar(pair.key) ? pair.key.source : (this.convert(pair.key, undefined).text() ?? "");
      const value = this.convert(pair.value, pair.key?.range[0]);
      if (key === "<<" && (value.isMap || value.isList)) merged.push(...value.items());
      else entries.set(key, value);
    }
    if (merged.length === 0) return entries;
    const inherited = new Map(merged.toReversed().flatMap((map) => map.entries()));
    return new Map([...[...inherited].filter(([key]) => !entries.has(key)), ...entries]);
  }
}

/** Every document of a YAML file. Duplicate keys are accepted and the last wins. */
export function parseYamlDocuments(file: Source): Data[] {
  const composer = new Composer({ uniqueKeys: false, logLevel: "error" });
  return [...composer.compose(boundedTokens(file), true, file.text.length)].map((document) => {
    const [error] = document.errors;
    if (error) refuse(file, error.pos[0], `not valid YAML: ${error.message}`);
    return new Converter(file).convert(document.contents, undefined);
  });
}

export function parseYaml(file: Source): Data {
  const documents = parseYamlDocuments(file);
  return documents.find((document) => document.value !== null) ?? new Converter(file).convert(null, undefined);
}
