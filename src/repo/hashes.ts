import { createHash, hash } from "node:crypto";

export const sha256 = (content: string | Uint8Array): string => hash("sha256", content);

/** The id that git gives this content in a repository of the usual, SHA-1 kind. */
export const blobId = (content: Uint8Array): string =>
  createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
