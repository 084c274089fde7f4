import * as v from "valibot";
import { baseName } from "../../repo/tree.ts";
import { checked, checkedJson } from "../formats.ts";
import { spells, type Version } from "../versions.ts";
import type { Listing, Registry } from "./registry.ts";

const PACKUMENT = v.object({
  versions: v.optional(v.record(v.string(), v.unknown()), {}),
  time: v.optional(v.record(v.string(), v.unknown()), {}),
});

const RELEASE = v.object({
  dist: v.object({ tarball: v.string(), integrity: v.nullish(v.string(), ""), shasum: v.optional(v.string()) }),
  deprecated: v.nullish(v.union([v.string(), v.boolean()])),
  gitHead: v.nullish(v.string()),
});

const INTEGRITY = /\b(sha1|sha256|sha512)-([\w+/=]+)/g;

export async function listNpmFiles(registry: Registry, name: string, wanted: Version): Promise<Listing[]> {
  const path = name.replace("/", "%2f");
  const what = `the registry's record of ${name}`;
  const { versions, time } = checkedJson(PACKUMENT, (await registry.text(path, "application/json")) ?? "{}", what);
  const version = [wanted.text, ...Object.keys(versions)].find((each) => each in versions && spells(each, wanted));
  if (version === undefined) return [];
  const { dist, deprecated, gitHead } = checked(RELEASE, versions[version], what);
  const digests = [...dist.integrity.matchAll(INTEGRITY)].map(([, algorithm = "", digest = ""]) => [
    algorithm,
    Buffer.from(digest, "base64").toString("hex"),
  ]);
  const uploadedAt = time[version];
  return [
    {
      name: baseName(dist.tarball.replace(/[?#].*/, "")),
      url: dist.tarball,
      hashes: { sha1: dist.shasum, ...Object.fromEntries(digests) },
      uploadedAt: typeof uploadedAt === "string" ? uploadedAt : null,
      yanked: null,
      deprecated: deprecated === true ? "" : deprecated || null,
      // A mirror may drop `dist.attestations` or leave another host in it, so the registry itself is asked.
      attestationUrl: `-/npm/v1/attestations/${path}@${encodeURIComponent(version)}`,
      commit: gitHead || undefined,
    },
  ];
}
