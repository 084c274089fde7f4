import { createHash, hash } from "node:crypto";
import type { Entry } from "../sandbox/index.ts";

export const sha256 = (content: string | Uint8Array): string => hash("sha256", content);

export interface FileIdentity {
  readonly path: string;
  readonly sha256: string;
  /** The blob's id in a repository of the usual, SHA-1 kind. */
  readonly gitId: string;
}

export const identify = ({ path, content }: Entry): FileIdentity => ({
  path,
  sha256: sha256(content),
  gitId: createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex"),
});

export const digestOf = (entries: readonly Entry[]): string =>
  sha256(
    entries
      .map(({ path, kind, content }) => `${path}\0${kind}\0${sha256(content)}`)
      .sort()
      .join("\0"),
  );
