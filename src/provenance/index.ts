import { join } from "node:path";
import { InputError } from "../repo/errors.ts";
import { git, resolveCommit } from "../repo/git.ts";
import { DEEPEN, isShallow } from "../repo/revisions.ts";
import { givenHome } from "./home.ts";
import { verdictOn } from "./links.ts";
import { parsePackage } from "./packages.ts";
import { Releases } from "./releases.ts";
import type { GitAnswer, Provenance } from "./result.ts";
import { TaggedRelease } from "./tagged-release.ts";

export { renderProvenanceMarkdown, renderProvenanceText } from "./render.ts";
export type { Provenance } from "./result.ts";

export interface ProvenanceOptions {
  /** What stands before the version in the tags to consider. By default, that of the package which the commit changes. */
  readonly tagPrefix?: string;
  /** `npm:NAME` or `pypi:NAME`, whose published files are checked. */
  readonly package?: string;
  /** Check the package that the repository declares. */
  readonly published?: boolean;
  /** The address of an npm registry or a Python index. By default, the one that the user's npm or pip has. */
  readonly registry?: string;
  /** The path of a file to check in place of a registry's. */
  readonly artifact?: string;
  /** The path of that file's attestation. */
  readonly attestation?: string;
  /** The release to check. By default, the first stable one that holds the commit. */
  readonly tag?: string;
  /** The repository whose workflow must have signed. By default, the clone's remote. */
  readonly sourceRepo?: string;
  /** The path of a Sigstore trusted root, to replace the bundled one. */
  readonly trustedRoot?: string;
  /** Ask GitHub for its tag and its record of the release. */
  readonly githubRelease?: boolean;
}

const CAVEAT =
  "Provenance is not proof of behaviour: it ties a release to a commit, and does not show that the fix works or that a build used only that source.";

/** In a shallow clone, git answers "not an ancestor" where it only cannot see. */
const SHALLOW: GitAnswer = {
  status: "inconclusive",
  fix: null,
  tagPrefixes: [],
  firstStable: null,
  previousStable: null,
  firstPrerelease: null,
  latestStable: null,
  lines: [],
  reverts: [],
  sourceVersion: null,
  notes: [`History is missing: ${DEEPEN}.`, "`git fetch --tags` then brings the tags of other branches."],
};

const wantsFiles = (options: ProvenanceOptions): boolean =>
  options.package !== undefined || options.published === true || options.artifact !== undefined;

/** An option that would do nothing is refused, or exit status 0 would pass for a check that was never made. */
function refuseIdleOptions(options: ProvenanceOptions): void {
  const { artifact, attestation, registry, trustedRoot, tag, sourceRepo, githubRelease } = options;
  if (attestation !== undefined && artifact === undefined)
    throw new InputError("--attestation needs --artifact, the file that it is about");
  if (registry !== undefined && artifact !== undefined)
    throw new InputError("--artifact is checked offline, without --registry");
  const needy = {
    "--registry": registry,
    "--trusted-root": trustedRoot,
    ...(!githubRelease && { "--tag": tag, "--source-repo": sourceRepo }),
  };
  const [idle] = Object.entries(needy).find(([, value]) => value !== undefined) ?? [];
  if (idle && !wantsFiles(options)) throw new InputError(`${idle} needs --package, --published or --artifact`);
}

function verdictOf({
  published,
  githubRelease,
}: Pick<Provenance, "published" | "githubRelease">): Provenance["verdict"] {
  const verdict = verdictOn(
    [published, ...(published?.files ?? []), githubRelease].flatMap((part) => part?.links ?? []),
  );
  return verdict === "verified" && !published?.files.length ? null : verdict;
}

/**
 * Says which release first holds a commit and, if asked, whether that release's published files come from its tag.
 * Runs none of the repository's code, and uses the network only for a package or GitHub's record.
 * @throws InputError if the folder is no repository, the commit is not in it, or an option is wrong.
 */
export async function traceProvenance(
  folder: string,
  commit: string,
  options: ProvenanceOptions = {},
): Promise<Provenance> {
  refuseIdleOptions(options);
  const named = options.package === undefined ? undefined : parsePackage(options.package);
  const home = options.sourceRepo === undefined ? undefined : givenHome(options.sourceRepo);
  const top = join(folder, git(folder, ["rev-parse", "--show-cdup"]).stdout.toString().trim());
  const wanted = { tagPrefix: options.tagPrefix, packageName: named?.name };
  const releases = isShallow(folder) ? undefined : new Releases(top, resolveCommit(folder, commit), wanted);

  const tag = options.tag === undefined ? releases?.firstStable : releases?.tagNamed(options.tag);
  const isAsked = wantsFiles(options) || options.githubRelease;
  const release = isAsked && releases && tag ? new TaggedRelease(releases, tag, home) : undefined;
  const outside = {
    published: wantsFiles(options)
      ? await (await import("./published.ts")).checkPublished(top, release, named, options)
      : null,
    githubRelease: options.githubRelease
      ? await (await import("./github-release.ts")).checkGitHubRelease(release)
      : null,
  };
  return {
    schemaVersion: 1,
    verdict: verdictOf(outside),
    ...(releases?.answer() ?? SHALLOW),
    ...outside,
    caveat: CAVEAT,
  };
}
