import { describe, expect, test } from "vitest";
import { repositoryAddress } from "../../src/provenance/home.ts";
import { asPep740, asPypiProvenance, digest, makeAuthority } from "./authority.ts";
import { BYTES, HASHES, HOME, outcome, project, WHEEL } from "./project.ts";

const UNSIGNED = [
  "contradicted",
  "attestation claimed",
  "signature contradicted",
  "identity claimed",
  "commit claimed",
];
const FOREIGN = ["contradicted", "identity contradicted", "commit claimed"];
const UNVOUCHED = ["inconclusive", "identity claimed", "commit claimed"];
const UNATTESTED = ["inconclusive", "attestation absent"];

describe("a whole chain verifies", () => {
  test.each([
    ["a bundle", (bundle) => bundle],
    ["npm's list", (bundle) => ({ attestations: [{ bundle }] })],
    ["a PEP 740 attestation", asPep740],
    ["PyPI's provenance", asPypiProvenance],
    ["bundles one to a line", (bundle) => `${JSON.stringify(bundle)}\r\n`.repeat(2)],
    ["a file saved on Windows", (bundle) => `\uFEFF${JSON.stringify(bundle, null, 2).replaceAll("\n", "\r\n")}`],
  ])("from %s", async (_, wrap) => {
    const { sign, askOffline, released } = project();
    const result = await askOffline(wrap(await sign()));
    expect(outcome(result)).toEqual(["verified"]);
    expect(result.published.files).toMatchObject([{ hashes: HASHES, signer: { repository: HOME, commit: released } }]);
    expect(result.published.files[0].links.map(({ name }) => name).join(" ")).toBe(
      "attestation signature identity commit",
    );
  });

  test.each([
    ["an older certificate", { isOlder: true, repository: "acme/lib" }],
    ["a run on a branch", { ref: "refs/heads/main" }],
    ["another repository's reusable workflow", { identity: "https://github.com/tools/ci/.github/workflows/a.yml@v1" }],
    ["other capitals", { repository: "https://github.com/Acme/Lib" }],
    ["a wheel", { name: WHEEL, hashes: { sha256: HASHES.sha256 } }],
  ])("with %s", async (_, claims) => {
    const { sign, askOffline } = project();
    expect(outcome(await askOffline(await sign(claims)))).toEqual(["verified"]);
  });
});

test.each([
  ["another repository", { repository: "https://github.com/evil/lib" }, FOREIGN],
  ["a name that only starts the same", { repository: `${HOME}-evil`, identity: `${HOME}-evil/a.yml@v1` }, FOREIGN],
  ["a path that only starts the same", { repository: `${HOME}/evil` }, FOREIGN],
  ["a host that only starts the same", { repository: "https://github.com.example.com/acme/lib" }, FOREIGN],
  ["another repository that calls this one's workflow", { repository: "https://github.com/evil/caller" }, FOREIGN],
  ["an issuer that is not the repository's host", { issuer: "https://ci.example.com" }, UNVOUCHED],
  ["a person's signature", { repository: undefined }, ["inconclusive", "identity absent", "commit claimed"]],
  ["a commit from elsewhere", { commit: "f".repeat(40) }, ["contradicted", "commit contradicted"]],
  ["no commit", { commit: undefined }, ["inconclusive", "commit absent"]],
  ["a run on a stranger's pull request", { trigger: "pull_request_target" }, ["inconclusive", "commit claimed"]],
  ["another version", { name: "pkg:npm/%40acme/lib@1.0.0" }, ["contradicted", "attestation contradicted"]],
  ["one wrong digest of two", { hashes: { ...HASHES, sha256: "00" } }, ["contradicted", "attestation contradicted"]],
  ["no digest", { hashes: {} }, ["inconclusive", "attestation claimed"]],
  ["SHA-1 alone", { hashes: { sha1: digest("sha1", BYTES) } }, ["inconclusive", "attestation claimed"]],
  ["no subject", { statement: { subject: [] } }, ["contradicted", "attestation contradicted"]],
  ["a bill of materials", { statement: { predicateType: "https://spdx.dev/Document" } }, UNATTESTED],
  ["another type of payload", { payloadType: "text/plain" }, ["contradicted", "signature contradicted"]],
])("%s does not verify", async (_, claims, expected) => {
  const { sign, askOffline } = project();
  expect(outcome(await askOffline(await sign(claims)))).toEqual(expected);
});

test("a changed byte is refused", async () => {
  const { sign, askOffline } = project();
  const bytes = Buffer.from(BYTES).fill(0, 0, 1);
  expect(outcome(await askOffline(await sign(), { bytes }))).toEqual(["contradicted", "attestation contradicted"]);
});

test("another package from the same commit is refused", async () => {
  const { sign, askOffline } = project();
  const result = await askOffline(await sign({ name: "pkg:npm/%40acme/lib-cli@1.1.0" }), { package: "npm:@acme/lib" });
  expect(outcome(result)).toEqual(["contradicted", "attestation contradicted"]);
});

test("another commit is refused under the right ref, and placed in history", async () => {
  const { sign, askOffline, old } = project();
  const result = await askOffline(await sign({ commit: old }));
  expect(outcome(result)).toEqual(["contradicted", "commit contradicted"]);
  expect(result.published.files[0].links.at(-1).detail).toContain("2 commits before the tag and lacks the fix");
});

test("a statement's own commit is only a claim, and may not differ from the certificate's", async () => {
  const { sign, askOffline, old, released } = project();
  const stating = (gitCommit) => ({
    predicate: { buildDefinition: { resolvedDependencies: [{ digest: { gitCommit } }] } },
  });
  const after = async (claims) => outcome(await askOffline(await sign(claims)));
  expect(await after({ statement: stating(released), commit: undefined })).toEqual(["inconclusive", "commit claimed"]);
  expect(await after({ statement: stating(released), commit: old })).toEqual(["contradicted", "commit contradicted"]);
  expect(await after({ statement: stating(old) })).toEqual(["contradicted", "commit contradicted"]);
});

describe("the signature is refused", () => {
  test("under another authority's root, and under the bundled one", async () => {
    const { sign, askOffline } = project();
    expect(outcome(await askOffline(await sign({ by: await makeAuthority() })))).toEqual(UNSIGNED);
    expect(outcome(await askOffline(await sign(), { trustedRoot: undefined }))).toEqual(UNSIGNED);
  });

  test.each([
    ["statement", (forged, wanted) => (forged.dsseEnvelope.payload = wanted.dsseEnvelope.payload)],
    [
      "certificate",
      (forged, wanted) =>
        Object.assign(forged, wanted, {
          verificationMaterial: {
            ...wanted.verificationMaterial,
            certificate: forged.verificationMaterial.certificate,
          },
        }),
    ],
    ["log entry", (forged, wanted) => (forged.dsseEnvelope = wanted.dsseEnvelope)],
  ])("with a %s that is swapped", async (_, swap) => {
    const { sign, askOffline } = project();
    const forged = await sign({ hashes: { sha256: "00" } });
    swap(forged, await sign());
    expect(outcome(await askOffline(forged))).toEqual(UNSIGNED);
  });

  test("without a log entry", async () => {
    const { sign, askOffline } = project();
    const bundle = await sign();
    bundle.verificationMaterial.tlogEntries = [];
    expect(outcome(await askOffline(bundle))).toEqual(UNSIGNED);
  });
});

test("a kind of log entry that cannot be checked leaves every link a claim", async () => {
  const { sign, askOffline } = project();
  const bundle = await sign();
  bundle.verificationMaterial.tlogEntries[0].kindVersion = { kind: "hashedrekord", version: "0.0.2" };
  const claims = ["attestation", "signature", "identity", "commit"].map((name) => `${name} claimed`);
  expect(outcome(await askOffline(bundle))).toEqual(["inconclusive", ...claims]);
});

test("links of several attestations do not add up, and a good one hides no bad one", async () => {
  const { sign, askOffline } = project();
  const together = async (...all) =>
    outcome(
      await askOffline({ attestations: await Promise.all(all.map(async (each) => ({ bundle: await sign(each) }))) }),
    );
  expect((await together({ hashes: {} }, { commit: undefined }))[0]).toBe("inconclusive");
  expect(await together({}, { repository: "https://github.com/evil/lib" })).toEqual(FOREIGN);
  expect(await together({ commit: undefined }, {})).toEqual(["verified"]);
});

test("a registry's own signature is no provenance", async () => {
  const { sign, askOffline } = project();
  const bundle = await sign();
  bundle.verificationMaterial = {
    tlogEntries: bundle.verificationMaterial.tlogEntries,
    publicKey: { hint: "constructor" },
  };
  expect(outcome(await askOffline(bundle))).toEqual([...UNATTESTED, "countersignature claimed"]);
});

test("no attestation is inconclusive", async () => {
  const { askOffline } = project();
  expect(outcome(await askOffline({ attestations: [] }))).toEqual(UNATTESTED);
  expect(outcome(await askOffline({}, { attestation: undefined }))).toEqual(UNATTESTED);
});

test("a release that is chosen has to hold the fix", async () => {
  const { sign, askOffline, old } = project();
  const bundle = await sign({ name: "pkg:npm/lib@1.0.0", commit: old });
  expect(outcome(await askOffline(bundle, { tag: "v1.0.0" }))).toEqual(["contradicted", "tag contradicted"]);
});

test("a backport that only its subject matches is only claimed", async () => {
  const { repo, sign, askOffline, old } = project();
  const commit = repo.commit("Fix\n\nA backport.", { branch: "1.0.x", from: old, tags: ["v1.0.1"] });
  const bundle = await sign({ name: "pkg:npm/lib@1.0.1", commit });
  expect(outcome(await askOffline(bundle, { tag: "v1.0.1" }))).toEqual(["inconclusive", "tag claimed"]);
});

describe("the repository that must have signed", () => {
  test("is never taken from the attestation", async () => {
    const { repo, sign, askOffline } = project();
    repo.git("remote", "set-url", "origin", "../a.folder/lib");
    expect(outcome(await askOffline(await sign()))).toEqual(UNVOUCHED);
    expect(outcome(await askOffline(await sign(), { sourceRepo: "acme/lib" }))).toEqual(["verified"]);
    expect(outcome(await askOffline(await sign(), { sourceRepo: "github.com/acme/li" }))).toEqual(FOREIGN);
  });

  test.each([
    ["package.json", '{"repository": {"url": "git+https://github.com/acme/lib.git"}}'],
    ["package.json", '{"repository": "github:acme/lib"}'],
    ["pyproject.toml", '[project.urls]\nSource = "https://github.com/acme/lib/tree/main/python"'],
  ])("is the one in the tag's %s, in a clone without a remote", async (path, text) => {
    const { repo, sign, askOffline } = project({ [path]: text });
    repo.git("remote", "remove", "origin");
    expect(outcome(await askOffline(await sign()))).toEqual(["verified"]);
  });

  test("may be on GitLab", async () => {
    const { sign, askOffline } = project();
    const repository = "https://gitlab.com/acme/group/lib";
    const bundle = await sign({ repository, issuer: "https://gitlab.com" });
    expect(outcome(await askOffline(bundle, { sourceRepo: repository }))).toEqual(["verified"]);
  });

  test.each([
    "https://me:secret@github.com/acme/lib.git",
    "ssh://git@ssh.github.com:443/acme/lib.git",
    "git@github.com:Acme/lib",
    "git://github.com/acme/lib/",
  ])("may be written %s", (address) => {
    expect(repositoryAddress(address)).toBe("github.com/acme/lib");
  });
});

test.each([
  ["<html>", {}, /attestation\.json cannot be read: .*not JSON/],
  [{ other: 1 }, {}, /is no Sigstore bundle/],
  [{ version: 2, attestation_bundles: [] }, {}, /version 2 is not known/],
  [{ attestations: [] }, { artifact: "no-such-file" }, /--artifact: ENOENT/],
  [{ attestations: [] }, { artifact: undefined }, /--attestation needs --artifact/],
  [{ attestations: [] }, { tag: "v9" }, /no version tag is named "v9"/],
  [{ attestations: [] }, { package: "npm:lib@1.0.0" }, /is not a package/],
  [{ attestations: [] }, { sourceRepo: "lib" }, /--source-repo takes/],
])("bad input %# is named", async (document, options, message) => {
  await expect(project().askOffline(document, options)).rejects.toThrow(message);
});

test("a trusted root of another version is refused", async () => {
  const { askOffline, save } = project();
  const trustedRoot = save("new.json", { mediaType: "application/vnd.dev.sigstore.trustedroot.v1.0+json" });
  await expect(askOffline({ attestations: [] }, { trustedRoot })).rejects.toThrow(/no trusted root of a known version/);
});
