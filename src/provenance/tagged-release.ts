import { code, count } from "../audit/wording.ts";
import { InputError } from "../repo/errors.ts";
import { GitTree } from "../repo/git-tree.ts";
import { Repo } from "../repo/repo.ts";
import { isClaim } from "./carriers.ts";
import { type Home, homeOf } from "./home.ts";
import { link, shortId } from "./links.ts";
import { type Manifest, manifestsIn } from "./manifests.ts";
import { type Package, parsePackage } from "./packages.ts";
import type { Releases } from "./releases.ts";
import type { Link } from "./result.ts";
import type { Tag } from "./tags.ts";
import { spells } from "./versions.ts";

/** The release whose publication is checked, as the repository alone describes it. */
export class TaggedRelease {
  readonly home: Home;
  private readonly manifests: readonly Manifest[];

  constructor(
    private readonly releases: Releases,
    readonly tag: Tag,
    home: Home | undefined,
  ) {
    const repo = new Repo(new GitTree(releases.folder, tag.commit.id));
    const folders = new Set([...releases.manifests.map(({ folder }) => folder), ""]);
    this.manifests = [...folders].flatMap((folder) => manifestsIn(repo, folder));
    this.home = home ?? homeOf(releases.folder, this.manifests);
  }

  /** Of several packages, the one whose version is the tag's. */
  declaredPackage(): Package {
    const { tag } = this;
    const all = this.manifests.filter(({ name, ecosystem }) => name && ecosystem);
    const chosen = all.find(({ version }) => spells(version?.text ?? "", tag.version)) ?? all[0];
    if (!chosen)
      throw new InputError(`--published: ${tag.name} declares no public npm or PyPI package; give --package`);
    return parsePackage(`${chosen.ecosystem}:${chosen.name}`);
  }

  fixLink(): Link {
    const carrier = this.releases.marks.carrierIn(this.tag.commit.id);
    const name = code(this.tag.name);
    if (!carrier) return link("tag", "contradicted", `${name} does not hold the fix`);
    const { commit, matchedBy } = carrier;
    const what = matchedBy === "ancestry" ? "the fix" : `${shortId(commit.id)}, a copy of the fix by its ${matchedBy}`;
    return link("tag", isClaim(matchedBy) ? "claimed" : "verified", `${name} holds ${what}`);
  }

  /** Where a commit stands, as a clause. A workflow that makes the tag runs on the commit before it. */
  readonly locate = (commit: string): string => {
    const { history, marks } = this.releases;
    if (!history.commits.has(commit)) return "which no tag here leads to";
    const { id } = this.tag.commit;
    const distance = history.ancestors(id).has(commit)
      ? `is ${count(history.beyond(id, commit).length, "commit")} before the tag and `
      : "";
    return `which ${distance}${marks.carrierIn(commit) ? "holds" : "lacks"} the fix`;
  };
}
