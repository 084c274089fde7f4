import { decodedSource, type Location, type Source } from "./source.ts";

export type Scalar = string | number | boolean | null;
export type Plain = Scalar | Plain[] | { [key: string]: Plain };

export interface Span {
  readonly file: Source;
  /** Where the entry starts: at its key, if it has one. */
  readonly start: number;
  /** Where the value's own text starts. */
  readonly valueStart: number;
  readonly end: number;
}

/**
 * A value of a YAML, TOML, JSON or INI file, with its place. Users' files have any shape, so every accessor is
 * total: asking a string for its entries gives none.
 */
export class Data {
  private decoded: Source | undefined;

  constructor(
    readonly value: Scalar | Data[] | Map<string, Data>,
    readonly span: Span,
    /** A YAML tag that the format leaves to the application, such as GitLab's `!reference`. */
    readonly tag?: string,
  ) {}

  get at(): Location {
    return this.span.file.locate(this.span.start);
  }

  get endLine(): number {
    const { file, start } = this.span;
    let last = this.span.end - 1;
    while (last > start && /\s/.test(file.text[last] ?? " ")) last--;
    return file.locate(Math.max(start, last)).line;
  }

  get isMap(): boolean {
    return this.value instanceof Map;
  }

  get isList(): boolean {
    return Array.isArray(this.value);
  }

  get(...keys: readonly string[]): Data | undefined {
    let node = this.value instanceof Map && keys[0] !== undefined ? this.value.get(keys[0]) : undefined;
    for (let index = 1; node && index < keys.length; index++)
      node = node.value instanceof Map ? node.value.get(keys[index] ?? "") : undefined;
    return keys.length === 0 ? this : node;
  }

  entries(): [string, Data][] {
    return this.value instanceof Map ? [...this.value] : [];
  }

  keys(): string[] {
    return this.value instanceof Map ? [...this.value.keys()] : [];
  }

  /** A list's items. Any other value but null is a list of one, as most formats let it be. */
  items(): Data[] {
    if (Array.isArray(this.value)) return this.value;
    return this.value === null ? [] : [this];
  }

  /** A string, number or boolean as text. */
  text(): string | undefined {
    return typeof this.value === "object" ? undefined : String(this.value);
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  /** The text with the file's line for each of its characters. Empty unless the value is a scalar. */
  source(): Source {
    return (this.decoded ??= decodedSource(this.text() ?? "", this.span.file, this.span.valueStart, this.span.end));
  }

  plain(): Plain {
    if (this.value instanceof Map) return Object.fromEntries(this.entries().map(([key, item]) => [key, item.plain()]));
    return Array.isArray(this.value) ? this.value.map((item) => item.plain()) : this.value;
  }
}
