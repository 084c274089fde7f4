import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { traceProvenance } from "../../src/provenance/index.ts";
import { digest, makeAuthority } from "./authority.ts";
import { Repository, scratchFolder } from "./repository.ts";

export const HOME = "https://github.com/acme/lib";
export const BYTES = Buffer.from("the published bytes");
export const HASHES = { sha256: digest("sha256", BYTES), sha512: digest("sha512", BYTES) };
export const WHEEL = "acme_lib-1.1.0-py3-none-any.whl";

const authority = await makeAuthority();

/** A project whose fix is first released in v1.1.0, with the means to sign for it. */
export function project(files = { "package.json": '{"name": "@acme/lib", "version": "1.1.0"}' }) {
  const repo = new Repository();
  repo.git("remote", "add", "origin", "git@github.com:acme/lib.git");
  const old = repo.release("v1.0.0");
  const fix = repo.commit("Fix");
  const released = repo.release("v1.1.0", { files });
  const folder = scratchFolder();
  const save = (name, content) => {
    const isText = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isText ? content : JSON.stringify(content));
    return join(folder, name);
  };
  const trustedRoot = save("root.json", authority.root);
  const sign = ({ name = "pkg:npm/%40acme/lib@1.1.0", hashes = HASHES, statement, by = authority, ...claims } = {}) =>
    by.attest(
      { subject: [{ name, digest: hashes }], predicateType: "https://slsa.dev/provenance/v1", ...statement },
      {
        identity: `${HOME}/.github/workflows/release.yml@refs/tags/v1.1.0`,
        issuer: "https://token.actions.githubusercontent.com",
        repository: HOME,
        commit: released,
        ref: "refs/tags/v1.1.0",
        ...claims,
      },
    );
  const ask = (options) => traceProvenance(repo.folder, fix, { trustedRoot, ...options });
  const askOffline = (document, { bytes = BYTES, ...options } = {}) =>
    ask({ artifact: save("artifact", bytes), attestation: save("attestation.json", document), ...options });
  return { repo, old, fix, released, save, trustedRoot, sign, ask, askOffline };
}

/** The verdict, and each link that is not verified as `name state`. */
export function outcome({ verdict, published, githubRelease }) {
  const links = [published, ...(published?.files ?? []), githubRelease].flatMap((part) => part?.links ?? []);
  return [verdict, ...links.filter(({ state }) => state !== "verified").map(({ name, state }) => `${name} ${state}`)];
}
