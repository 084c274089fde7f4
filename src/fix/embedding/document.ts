import type { Data } from "../../repo/data.ts";
import { parseJson } from "../../repo/json.ts";
import { orUndefined } from "../../repo/repo.ts";
import type { Source } from "../../repo/source.ts";
import { parseToml } from "../../repo/toml.ts";
import { parseYamlDocuments } from "../../repo/yaml.ts";

/** A value of a YAML, JSON or TOML file, and where it hangs. */
export interface Entry {
  readonly data: Data;
  /** Undefined for an item of a list. */
  readonly key: string | undefined;
  readonly parent: Entry | undefined;
}

export const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);

export const isDocument = (path: string): boolean => isYaml(path) || /\.(toml|jsonc?)$/.test(path);

/** Every value in the order of the file, once however many aliases name it. None if the file does not parse. */
export function entriesOf(file: Source): Entry[] {
  const { path } = file.locate(0);
  const parse = (): Data[] =>
    isYaml(path) ? parseYamlDocuments(file) : [path.endsWith(".toml") ? parseToml(file) : parseJson(file)];
  const entries = new Map<Data, Entry>();
  const visit = (entry: Entry): void => {
    const { data } = entry;
    if (entries.has(data)) return;
    entries.set(data, entry);
    for (const [key, child] of data.entries()) visit({ data: child, key, parent: entry });
    for (const item of data.isList ? data.items() : []) visit({ data: item, key: undefined, parent: entry });
  };
  for (const data of (isDocument(path) && orUndefined(parse)) || []) visit({ data, key: undefined, parent: undefined });
  return [...entries.values()];
}

/** The items of the same list that come after this one. */
export function itemsAfter({ data, parent }: Entry): Data[] {
  const items = parent?.data.isList ? parent.data.items() : [];
  return items.slice(items.indexOf(data) + 1);
}
