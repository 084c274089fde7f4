import { Data } from "../../repo/data.ts";
import type { Source } from "../../repo/source.ts";

/** A string with its placeholders filled in, which still knows the line of each character. */
class FilledText extends Data {
  constructor(
    readonly original: Data,
    private readonly filled: Source,
  ) {
    super(filled.text, original.span);
  }

  override source(): Source {
    return this.filled;
  }
}

export const withText = (original: Data, text: Source): Data => new FilledText(original, text);

/** A scalar's text with its placeholders left in, which is the same for every caller. */
export const asWritten = (data: Data | undefined): string | undefined =>
  data instanceof FilledText ? asWritten(data.original) : data?.text();

/** Another value in the place of `original`. */
export const withValue = (original: Data, value: Data["value"]): Data => new Data(value, original.span, original.tag);

/** A list or map with each value, and each key, changed. A scalar stays as it is. */
export function mapChildren(data: Data, change: (child: Data) => Data, rename = (key: string): string => key): Data {
  if (data.isList) return withValue(data, data.items().map(change));
  return data.isMap
    ? withValue(data, new Map(data.entries().map(([key, child]) => [rename(key), change(child)])))
    : data;
}

/** A list's items or a map's values. */
export const childrenOf = ({ value }: Data): Data[] => (typeof value === "object" && value ? [...value.values()] : []);

/** The value under a key, unless it is null. */
export function present(data: Data | undefined, ...keys: readonly string[]): Data | undefined {
  const found = data?.get(...keys);
  return found?.value === null ? undefined : found;
}

/** These systems read YAML 1.1, where `yes` and `on` are booleans too. */
export const isOn = (data: Data | undefined): boolean => /^(true|yes|on)$/i.test(data?.text() ?? "");

export const isOff = (data: Data | undefined): boolean => /^(false|no|off)$/i.test(data?.text() ?? "");

/** A setting that may be written as a plain name or as a map that holds one. */
export const nameOf = (data: Data | undefined, key = "name"): string | undefined =>
  data?.text() ?? data?.get(key)?.text();

export const textEntries = (data: Data | undefined): [string, string][] =>
  data?.entries().map(([name, value]) => [name, value.text() ?? ""]) ?? [];
