import pLimit from "p-limit";
import { code, count } from "../audit/wording.ts";
import { checkListedFile, checkLocalFile, readLocalFile, readText, type Standard } from "./files.ts";
import type { ProvenanceOptions } from "./index.ts";
import { link, orReason } from "./links.ts";
import { type Package, packageText } from "./packages.ts";
import { listNpmFiles } from "./registries/npm.ts";
import { listPypiFiles } from "./registries/pypi.ts";
import { Registry } from "./registries/registry.ts";
import { configuredRegistry } from "./registries/settings.ts";
import type { Published } from "./result.ts";
import { Trust } from "./signatures.ts";
import type { TaggedRelease } from "./tagged-release.ts";

const PARALLEL_FILES = 4;
const LISTERS = { npm: listNpmFiles, pypi: listPypiFiles };

type Findings = Pick<Published, "links" | "files">;

async function checkRegistry(open: () => Registry, subject: Package, standard: Standard): Promise<Findings> {
  const { version } = standard.tag;
  const listed = await orReason(async () => {
    const registry = open();
    return { registry, listings: await LISTERS[subject.ecosystem](registry, subject.name, version) };
  });
  if (typeof listed === "string") return { links: [link("listing", "absent", listed)], files: [] };
  const { registry, listings } = listed;
  const detail = `${registry.address.href} lists ${count(listings.length, "file")} of ${code(subject.name)} ${version.text}`;
  return {
    links: [link("listing", listings.length > 0 ? "verified" : "absent", detail)],
    files: await pLimit(PARALLEL_FILES).map(listings, (listing) => checkListedFile(registry, listing, standard)),
  };
}

/** Follows each published file of a release, or the one that is given, to the tag's commit. */
export async function checkPublished(
  folder: string,
  release: TaggedRelease | undefined,
  named: Package | undefined,
  { artifact, attestation, trustedRoot, registry, published }: ProvenanceOptions,
): Promise<Published> {
  const trust = new Trust(trustedRoot === undefined ? undefined : readText("--trusted-root", trustedRoot));
  const local = artifact === undefined ? undefined : await readLocalFile(artifact, attestation);
  const given = registry === undefined ? undefined : new Registry(registry);
  const subject = named ?? (published ? release?.declaredPackage() : undefined);
  const name = subject ? packageText(subject) : null;
  if (!release) {
    const none = link("tag", "absent", "no stable release is known to hold the fix; `--tag` chooses a release");
    return { package: name, tag: null, commit: null, links: [none], files: [] };
  }
  const { tag, home, locate } = release;
  const standard = { package: subject, tag, home, locate, trust };
  const { links, files } =
    subject && !local
      ? await checkRegistry(() => given ?? new Registry(configuredRegistry(subject, folder)), subject, standard)
      : { links: [], files: local ? [checkLocalFile(local, standard)] : [] };
  return { package: name, tag: tag.name, commit: tag.commit.id, links: [release.fixLink(), ...links], files };
}
