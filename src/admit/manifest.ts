import type { Data } from "../repo/data.ts";
import { UnreadableFile } from "../repo/errors.ts";
import { parseJson } from "../repo/json.ts";
import { fileSource } from "../repo/source.ts";
import { parseToml } from "../repo/toml.ts";
import type { Entry } from "../sandbox/index.ts";

/** A project's JSON or TOML file; nothing if it is absent or does not parse, which its own tools will then report. */
export function readManifest(entry: Pick<Entry, "path" | "content"> | undefined): Data | undefined {
  if (!entry) return undefined;
  const parse = entry.path.endsWith(".json") ? parseJson : parseToml;
  try {
    return parse(fileSource(entry.path, new TextDecoder().decode(entry.content)));
  } catch (error) {
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}
