import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as Nodes from "@ruby/prism/src/nodes.js";
import { parsePrism } from "@ruby/prism/src/parsePrism.js";
import { once } from "../../../collections.ts";
import { UnreadableFile } from "../../../repo/errors.ts";
import type { Source } from "../../../repo/source.ts";

/** The part of WebAssembly's interface that is used here, which Node's type definitions lack. */
declare const WebAssembly: {
  Module: (new (bytes: Uint8Array) => object) & { imports(module: object): { name: string }[] };
  RuntimeError: ErrorConstructor;
  Instance: new (module: object, imports: object) => { exports: { _initialize(): void } };
};

/** WASI's "bad file descriptor", which also tells the C library that it has no folders. */
const EBADF = 8;

/**
 * The package's own loader is asynchronous and starts WASI, which warns on standard error. Parsing text in memory
 * needs no system call to succeed, so each is refused.
 */
function startPrism() {
  const require = createRequire(import.meta.url);
  const module = new WebAssembly.Module(readFileSync(require.resolve("@ruby/prism/src/prism.wasm")));
  const refusals = WebAssembly.Module.imports(module).map(
    ({ name }) => [name, () => (name === "random_get" ? 0 : EBADF)] as const,
  );
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: Object.fromEntries(refusals) });
  exports._initialize();
  return exports;
}

let prism: ReturnType<typeof startPrism> | undefined;

/** Deep nesting overruns the parser's own stack, after which its memory cannot be trusted. */
function parseBytes(bytes: Buffer): ReturnType<typeof parsePrism> {
  try {
    return parsePrism((prism ??= startPrism()), bytes, { partial_script: true });
  } catch (error) {
    prism = undefined;
    throw error instanceof WebAssembly.RuntimeError ? new RangeError(error.message) : error;
  }
}

export interface RubyTree {
  readonly root: Nodes.ProgramNode;
  /** The classes of the tree's nodes. */
  readonly kinds: typeof Nodes;
  /** Prism counts bytes, and a source counts characters. */
  offsetOf(node: Pick<Nodes.Node, "location">): number;
}

/** @throws UnreadableFile */
export function parseRuby(source: Source): RubyTree {
  const bytes = Buffer.from(source.text);
  const { value, errors } = parseBytes(bytes);
  const lineStarts = once(() => [0, ...[...source.text.matchAll(/\n/g)].map(({ index }) => index + 1)]);
  const offsetOf: RubyTree["offsetOf"] = ({ location }) =>
    bytes.length === source.text.length ? location.startOffset : (lineStarts()[location.startLine() - 1] ?? 0);
  const [error] = errors;
  if (!error) return { root: value, kinds: Nodes, offsetOf };
  const { path, line } = source.locate(offsetOf(error));
  throw new UnreadableFile(path, "the script cannot be parsed", line);
}
