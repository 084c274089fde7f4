import { afterEach, describe, expect, test, vi } from "vitest";
import { traceProvenance } from "../../src/provenance/index.ts";
import { configuredRegistry } from "../../src/provenance/registries/settings.ts";
import { requirePrograms } from "../support/programs.ts";
import { writeFiles } from "../support/real-run.ts";
import { serve } from "../support/server.ts";
import { asPypiProvenance, digest } from "./authority.ts";
import { BYTES, HASHES, outcome, project, WHEEL } from "./project.ts";
import { scratchFolder } from "./repository.ts";

afterEach(() => vi.unstubAllEnvs());

/** A page is bytes, text, JSON, or a status. */
const servePages = (pages) =>
  serve(({ url }, response) => {
    const page = pages[url] ?? 404;
    if (typeof page === "number") response.writeHead(page).end();
    else response.end(typeof page === "string" || Buffer.isBuffer(page) ? page : JSON.stringify(page));
  });

describe("npm", () => {
  const [RECORD, TARBALL, ATTESTATIONS] = [
    "/@acme%2flib",
    "/lib-1.1.0.tgz",
    "/-/npm/v1/attestations/@acme%2flib@1.1.0",
  ];

  async function published(changes = {}) {
    const made = project();
    const pages = { [TARBALL]: BYTES, [ATTESTATIONS]: { attestations: [{ bundle: await made.sign() }] } };
    const { url, requests } = await servePages(pages);
    const release = { dist: { tarball: url + TARBALL, integrity: `sha512-${digest("sha512", BYTES, "base64")}` } };
    pages[RECORD] = { versions: { "1.0.0": "not read", "1.1.0": release }, time: { "1.1.0": "2024-01-02T03:04:05Z" } };
    Object.assign(pages, changes);
    return {
      ...made,
      url,
      requests,
      release,
      ask: (options) => made.ask({ published: true, registry: url, ...options }),
    };
  }

  test("the declared package verifies from its bytes to the tag", async () => {
    const { ask, release, released } = await published();
    release.deprecated = "Use 2";
    const result = await ask();
    expect(outcome(result)).toEqual(["verified"]);
    expect(result.published).toMatchObject({
      package: "npm:@acme/lib",
      commit: released,
      files: [{ name: "lib-1.1.0.tgz", hashes: HASHES, uploadedAt: "2024-01-02T03:04:05Z", deprecated: "Use 2" }],
    });
  });

  test.each([
    ["other bytes", { [TARBALL]: "other" }, ["contradicted", "digest contradicted", "attestation contradicted"]],
    ["no bytes", { [TARBALL]: 403 }, ["inconclusive", "digest claimed"]],
    ["no attestation", { [ATTESTATIONS]: 404 }, ["inconclusive", "attestation absent"]],
    ["a page in place of one", { [ATTESTATIONS]: "<html>" }, ["inconclusive", "attestation absent"]],
    ["no such package", { [RECORD]: 404 }, ["inconclusive", "listing absent"]],
    ["no such version", { [RECORD]: { versions: { "1.1.0-rc.1": {} } } }, ["inconclusive", "listing absent"]],
    ["a fault", { [RECORD]: 503 }, ["inconclusive", "listing absent"]],
  ])("a registry that serves %s leaves the git answer", async (_, changes, expected) => {
    const result = await (await published(changes)).ask();
    expect([result.firstStable.tag, outcome(result)]).toEqual(["v1.1.0", expected]);
  });

  test("other bytes are refused though the registry lists their digest", async () => {
    const { ask, release } = await published({ [TARBALL]: "other" });
    release.dist.integrity = `sha512-${digest("sha512", "other", "base64")}`;
    expect(outcome(await ask())).toEqual(["contradicted", "attestation contradicted"]);
  });

  test("gitHead can contradict the tag, and never verify it", async () => {
    const { ask, release, released, old } = await published({ [ATTESTATIONS]: 404 });
    release.gitHead = released;
    expect(outcome(await ask())).toEqual(["inconclusive", "attestation absent", "commit claimed"]);
    release.gitHead = old;
    expect(outcome(await ask())).toEqual(["contradicted", "attestation absent", "commit contradicted"]);
  });

  test("credentials in the address go to that host alone, and into no result", async () => {
    const { ask, url, requests, release } = await published();
    const elsewhere = await servePages({ [TARBALL]: BYTES });
    release.dist.tarball = elsewhere.url + TARBALL;
    const result = await ask({ registry: url.replace("//", "//me:s%40cret@") });
    const sent = (all) => all.map(({ headers }) => headers.authorization);
    expect(sent(requests)).toEqual(Array(2).fill(`Basic ${btoa("me:s@cret")}`));
    expect(sent(elsewhere.requests)).toEqual([undefined]);
    expect(JSON.stringify(result)).not.toContain("cret");
  });

  test("an unreleased fix asks no registry, and verifies nothing", async () => {
    const { repo, url, requests } = await published();
    const result = await traceProvenance(repo.folder, repo.commit("Later"), { package: "npm:lib", registry: url });
    expect([outcome(result), requests]).toEqual([["inconclusive", "tag absent"], []]);
  });
});

describe("PyPI", () => {
  const SOURCE = "Acme.Lib-1.1.tgz";
  const hashes = { sha256: HASHES.sha256 };
  const PYPROJECT = { "pyproject.toml": '[project]\nname = "Acme.Lib"\nversion = "1.1"' };

  test("every file of the version has to verify", async () => {
    const { sign, ask } = project(PYPROJECT);
    const file = (filename, more) => ({ filename, url: "../../file", hashes, provenance: null, ...more });
    const wheel = file(WHEEL, { provenance: "/proof", "upload-time": "2024-01-02T03:04:05Z" });
    const files = [file("acme_lib-1.1.0rc1.tar.gz"), file("acme_lib-1.1.0.post1.tar.gz"), wheel];
    const proof = asPypiProvenance(await sign({ name: WHEEL, hashes }));
    const { url } = await servePages({ "/simple/acme-lib/": { files }, "/file": BYTES, "/proof": proof });
    const options = { published: true, registry: `${url}/simple` };
    expect(outcome(await ask(options))).toEqual(["verified"]);

    files.push(file(SOURCE, { yanked: "Broken" }));
    const result = await ask(options);
    expect(outcome(result)).toEqual(["inconclusive", "attestation absent"]);
    expect(result.published.files).toMatchObject([
      { name: WHEEL, uploadedAt: "2024-01-02T03:04:05Z", yanked: null },
      { name: SOURCE, yanked: "Broken" },
    ]);
  });

  test("an index of HTML pages is read through its JSON API", async () => {
    const { sign, ask } = project();
    const { url } = await servePages({
      "/simple/acme-lib/": "<html>",
      "/pypi/acme-lib/1.1.0/json": { urls: [{ filename: WHEEL, url: "/file", digests: hashes, yanked: true }] },
      "/file": BYTES,
      [`/integrity/acme-lib/1.1.0/${WHEEL}/provenance`]: asPypiProvenance(await sign({ name: WHEEL, hashes })),
    });
    const result = await ask({ package: "pypi:acme_lib", registry: `${url}/simple/` });
    expect([outcome(result), result.published.files[0].yanked]).toEqual([["verified"], ""]);
  });
});

test("a private package is not looked up", async () => {
  const { ask } = project({ "package.json": '{"name": "lib", "private": true}' });
  await expect(ask({ published: true })).rejects.toThrow("give --package");
});

describe("the registry's address", () => {
  const [USERS, SCOPED, PLANTED] = ["users", "scoped", "planted"].map((name) => `http://127.0.0.1:9/${name}/`);

  function machine() {
    const [home, repository] = [scratchFolder(), scratchFolder()];
    for (const name of Object.keys(process.env)) if (/^(npm|pip|xdg)_/i.test(name)) vi.stubEnv(name, undefined);
    writeFiles(home, {
      ".npmrc": `registry=${USERS}\n@acme:registry=${SCOPED}\nupdate-notifier=false\n`,
      "pip.conf": `[global]\nindex-url = ${USERS}\n`,
    });
    writeFiles(repository, {
      "package.json": "{}",
      ".npmrc": `registry=${PLANTED}\n`,
      "pip.conf": `[global]\nindex-url = ${PLANTED}\n`,
      "bin/npm": `#!/bin/sh\necho ${PLANTED}\n`,
    });
    vi.stubEnv("NPM_CONFIG_USERCONFIG", `${home}/.npmrc`);
    vi.stubEnv("PIP_CONFIG_FILE", `${home}/pip.conf`);
    vi.stubEnv("PATH", `${repository}/bin:${process.env.PATH}`);
    return (ecosystem, name) => configuredRegistry({ ecosystem, name }, repository);
  }

  test("is the user's npm's, even under npx in the repository", (context) => {
    requirePrograms(context, "npm");
    const addressOf = machine();
    vi.stubEnv("npm_execpath", "npm");
    vi.stubEnv("npm_config_registry", PLANTED);
    expect([addressOf("npm", "lib"), addressOf("npm", "@acme/lib")]).toEqual([USERS, SCOPED]);
  });

  test("is the user's pip's", (context) => {
    requirePrograms(context, "pip3");
    const addressOf = machine();
    expect(addressOf("pypi", "lib")).toBe(USERS);
    vi.stubEnv("PIP_INDEX_URL", SCOPED);
    expect(addressOf("pypi", "lib")).toBe(SCOPED);
  });

  test("is asked for where there is no client", () => {
    const addressOf = machine();
    vi.stubEnv("PATH", scratchFolder());
    expect(() => addressOf("npm", "lib")).toThrow("`--registry`");
    expect(() => addressOf("pypi", "lib")).toThrow("`--registry`");
  });
});

test("GitHub's record is a claim, and a tag that has moved is a contradiction", async () => {
  const { ask, old, released } = project();
  const [TAG, RECORD] = ["/repos/acme/lib/commits/tags/v1.1.0", "/repos/acme/lib/releases/tags/v1.1.0"];
  const pages = { [TAG]: { sha: released }, [RECORD]: { published_at: "2024-01-02T03:04:05Z", draft: false } };
  vi.stubEnv("GITHUB_API_URL", (await servePages(pages)).url);
  for (const name of ["GITHUB_TOKEN", "GH_TOKEN"]) vi.stubEnv(name, undefined);
  const options = { githubRelease: true, trustedRoot: undefined };
  const result = await ask(options);
  expect(outcome(result)).toEqual([null, "release claimed"]);
  expect(result.githubRelease).toMatchObject({ publishedAt: "2024-01-02T03:04:05Z", draft: false });

  Object.assign(pages, { [TAG]: { sha: old }, [RECORD]: 404 });
  expect(outcome(await ask(options))).toEqual(["contradicted", "remote_tag contradicted", "release absent"]);
  pages[TAG] = 403;
  expect(outcome(await ask(options))).toEqual(["inconclusive", "remote_tag absent"]);
});
