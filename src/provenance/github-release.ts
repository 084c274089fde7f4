import * as v from "valibot";
import { code } from "../audit/wording.ts";
import { GitHub, gitHubAccess, unlessRefused } from "../forge/client.ts";
import { link, orReason, shortId } from "./links.ts";
import type { GitHubRelease, Link } from "./result.ts";
import type { TaggedRelease } from "./tagged-release.ts";
import type { Tag } from "./tags.ts";

const Release = v.object({
  html_url: v.nullish(v.string()),
  published_at: v.nullish(v.string()),
  draft: v.optional(v.boolean(), false),
  prerelease: v.optional(v.boolean(), false),
});

const unknown = (reason: string): GitHubRelease => ({
  url: null,
  publishedAt: null,
  draft: null,
  prerelease: null,
  links: [link("remote_tag", "absent", reason)],
});

/** A clone keeps a tag as it first fetched it, even after the tag has moved. */
function remoteTagLink({ name, commit }: Tag, remote: string | undefined): Link {
  if (remote === undefined) return link("remote_tag", "absent", `GitHub has no tag ${code(name)}`);
  const there = `on GitHub, ${code(name)} is ${shortId(remote)}`;
  return remote === commit.id
    ? link("remote_tag", "verified", `${there} too`)
    : link("remote_tag", "contradicted", `${there}, and here it is ${shortId(commit.id)}`);
}

export async function checkGitHubRelease(release: TaggedRelease | undefined): Promise<GitHubRelease> {
  if (!release) return unknown("no stable release is known to hold the fix");
  const access = gitHubAccess();
  const hosts = ["github.com", URL.parse(access.apiUrl)?.host.replace(/^api\./, "")];
  const [, ...path] =
    release.home.addresses.map((each) => each.split("/")).find(([host]) => hosts.includes(host)) ?? [];
  if (path.length !== 2) return unknown("the repository is not known to be on GitHub; `--source-repo` names it");

  const base = `/repos/${path.join("/")}`;
  const tag = release.tag.name.split("/").map(encodeURIComponent).join("/");
  const github = new GitHub(access);
  const answers = await orReason(() =>
    Promise.all([
      unlessRefused(github.get(`${base}/commits/tags/${tag}`, v.object({ sha: v.string() })), 404, 422),
      unlessRefused(github.get(`${base}/releases/tags/${tag}`, Release), 404),
    ]),
  );
  if (typeof answers === "string") return unknown(answers);
  const [commit, record] = answers;
  const { html_url: url = null, published_at: publishedAt = null, draft = null, prerelease = null } = record ?? {};
  const kind = draft ? "a draft" : `${prerelease ? "a prerelease" : "a release"} of ${code(publishedAt ?? "no date")}`;
  const recorded = record
    ? link("release", "claimed", `GitHub records ${kind}`)
    : link("release", "absent", "GitHub records no release for the tag");
  const links = [remoteTagLink(release.tag, commit?.sha), recorded];
  return { url, publishedAt, draft, prerelease, links };
}
