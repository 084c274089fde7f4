import * as v from "valibot";
import { InputError } from "../../repo/errors.ts";
import { checkedJson, HASHES } from "../formats.ts";
import { spells, type Version } from "../versions.ts";
import type { Listing, Registry } from "./registry.ts";

/** PEP 691, with PEP 700's times and PEP 740's provenance. */
const SIMPLE = v.object({
  meta: v.optional(v.object({ "api-version": v.pipe(v.string(), v.startsWith("1.", "its version is not known")) })),
  files: v.array(
    v.object({
      filename: v.string(),
      url: v.string(),
      hashes: HASHES,
      "upload-time": v.nullish(v.string(), null),
      yanked: v.nullish(v.union([v.string(), v.boolean()])),
      provenance: v.nullish(v.string()),
    }),
  ),
});

const RELEASE = v.object({
  urls: v.array(
    v.object({
      filename: v.string(),
      url: v.string(),
      digests: HASHES,
      upload_time_iso_8601: v.nullish(v.string(), null),
      yanked: v.nullish(v.boolean()),
      yanked_reason: v.nullish(v.string(), ""),
    }),
  ),
});

type File = v.InferOutput<typeof SIMPLE>["files"][number];

/** The files of a version from the older JSON API, for an index whose pages are HTML. */
async function releaseFiles(registry: Registry, name: string, version: Version): Promise<File[] | undefined> {
  const text = await registry.text(`../pypi/${name}/${encodeURIComponent(version.text)}/json`, "application/json");
  if (text === undefined) return undefined;
  return checkedJson(RELEASE, text, `the index's record of ${name}`).urls.map((file) => ({
    filename: file.filename,
    url: file.url,
    hashes: file.digests,
    "upload-time": file.upload_time_iso_8601,
    yanked: file.yanked && (file.yanked_reason || true),
  }));
}

async function filesOf(registry: Registry, name: string, version: Version): Promise<File[]> {
  const page = await registry.text(`${name}/`, "application/vnd.pypi.simple.v1+json", [404, 406]);
  if (page?.trimStart().startsWith("{")) return checkedJson(SIMPLE, page, `the index's page of ${name}`).files;
  const files = await releaseFiles(registry, name, version);
  if (!files && page !== undefined) throw new InputError(`the index has no JSON on ${name} ${version.text}, only HTML`);
  return files ?? [];
}

export async function listPypiFiles(registry: Registry, name: string, version: Version): Promise<Listing[]> {
  const page = registry.resolve(`${name}/`);
  const resolve = (address: string): string => URL.parse(address, page)?.href ?? "";
  // pip installs old kinds of archive too, so a file that is passed over here could be the one that users get.
  const versionInName = new RegExp(
    String.raw`^${name.replaceAll("-", "[-_.]+")}-(?:([^-]+)-.*\.(?:whl|egg)|(.+?)\.(?:zip|tar(?:\.\w+)?|t[gbxl]z))$`,
    "i",
  );
  return (await filesOf(registry, name, version)).flatMap(({ filename, url, hashes, yanked, provenance, ...file }) => {
    const spelled = versionInName.exec(filename)?.slice(1).join("");
    if (spelled === undefined || !spells(spelled, version)) return [];
    const usual = `../integrity/${name}/${encodeURIComponent(spelled)}/${encodeURIComponent(filename)}/provenance`;
    return {
      name: filename,
      url: resolve(url),
      hashes,
      uploadedAt: file["upload-time"],
      yanked: yanked === true ? "" : yanked || null,
      deprecated: null,
      // Null says that there is none. An index that does not know the key may still serve it.
      attestationUrl: provenance === null ? undefined : provenance === undefined ? usual : resolve(provenance),
    };
  });
}
