import { createHash } from "node:crypto";
import type { Hashes } from "./result.ts";

const ALGORITHMS = ["sha1", "sha256", "sha512"] as const;

export async function hashOf(chunks: AsyncIterable<Uint8Array>): Promise<Hashes> {
  const hashers = ALGORITHMS.map((algorithm) => [algorithm, createHash(algorithm)] as const);
  for await (const chunk of chunks) for (const [, hasher] of hashers) hasher.update(chunk);
  return Object.fromEntries(hashers.map(([algorithm, hasher]) => [algorithm, hasher.digest("hex")]));
}

/** SHA-1 can show that two files differ. It has known collisions, so it cannot show that they are one. */
export function compareHashes(a: Hashes, b: Hashes): "same" | "different" | "unknown" {
  const shared = ALGORITHMS.filter((algorithm) => a[algorithm] !== undefined && b[algorithm] !== undefined);
  if (shared.some((algorithm) => a[algorithm]?.toLowerCase() !== b[algorithm]?.toLowerCase())) return "different";
  return shared.some((algorithm) => algorithm !== "sha1") ? "same" : "unknown";
}

export function strongestHash(hashes: Hashes): string {
  const algorithm = ALGORITHMS.findLast((each) => hashes[each] !== undefined);
  return algorithm ? `${algorithm}:${hashes[algorithm]}` : "no SHA digest";
}
