import { InputError } from "../repo/errors.ts";
import { git } from "../repo/git.ts";
import type { Manifest } from "./manifests.ts";

/** Where a project is developed, and so whose workflow has to have signed. No registry has a say in it. */
export interface Home {
  /** Each as `host/owner/name`. */
  readonly addresses: readonly string[];
  readonly namedBy: string;
}

const SHORTHAND = /^(?:(github|gitlab):)?([\w-]+\/[\w.-]+)$/;
const SCP_STYLE = /^(?:[^@/]+@)?([^:/]+):(?!\/\/)\/?/;

/** A repository's address as `host/owner/name`, in lower case as forges compare it; undefined for a local path. */
export function repositoryAddress(written: string): string | undefined {
  const url = URL.parse(written.replace(/^git\+/, "").replace(SCP_STYLE, "ssh://$1/"));
  if (!url?.hostname.includes(".")) return undefined;
  const host = url.protocol.startsWith("http") ? url.host : url.hostname;
  return (host.replace(/^(www|ssh)\./, "") + url.pathname.replace(/(\.git)?\/*$/, "")).toLowerCase();
}

/** People also write `owner/name` or `host/owner/name`, or link to a folder. */
const typedAddress = (written: string): string | undefined =>
  repositoryAddress(
    written
      .replace(SHORTHAND, (_, forge = "github", path) => `https://${forge}.com/${path}`)
      .replace(/^(?=[\w-]+\.[\w.-]+\/)/, "https://")
      .replace(/(:\/\/[^/]+\/[^/]+\/.+?)(\/-)?\/(tree|blob)\/.*$/, "$1"),
  );

export function givenHome(written: string): Home {
  const address = typedAddress(written);
  if (address === undefined)
    throw new InputError("--source-repo takes OWNER/NAME on GitHub, or a repository's address");
  return { addresses: [address], namedBy: "`--source-repo`" };
}

/** The remotes that the user cloned from, or else what the tagged commit itself declares. */
export function homeOf(folder: string, manifests: readonly Manifest[]): Home {
  const remotes = ["upstream", "origin"].flatMap(
    (name) =>
      repositoryAddress(
        git(folder, ["config", "--get", `remote.${name}.url`])
          .stdout.toString()
          .trim(),
      ) ?? [],
  );
  if (remotes.length > 0) return { addresses: remotes, namedBy: "the clone's remote" };
  const declared = manifests.flatMap(({ repository = "" }) => typedAddress(repository) ?? []);
  return { addresses: declared.slice(0, 1), namedBy: "the manifest at the tag" };
}
