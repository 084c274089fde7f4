import { join } from "node:path";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { groundwire, PROJECT } from "../support/cli.ts";
import { BYTES, project } from "./project.ts";

test("the exit status says verified, contradicted, misused or inconclusive, in every format", async () => {
  const { repo, fix, save, sign, trustedRoot } = project();
  const signed = ["--attestation", save("bundle.json", await sign()), "--trusted-root", trustedRoot];
  const run = (...flags) => groundwire("provenance", fix, "--repo", repo.folder, ...flags);
  const runs = [
    run("--artifact", save("good", BYTES), ...signed),
    run("--artifact", save("bad", "other"), ...signed, "--format", "json"),
    run("--tag", "v1.1.0"),
    run("--artifact", save("good", BYTES), "--format", "markdown"),
  ];
  expect(runs.map(({ status }) => status)).toEqual([0, 1, 2, 3]);
  expect(runs[0].stdout).toMatch(/`v1.1.0` is the first stable[^]*signature +verified[^]*not proof of behaviour/);
  expect(JSON.parse(runs[1].stdout)).toMatchObject({ verdict: "contradicted", firstStable: { tag: "v1.1.0" } });
  expect(runs[2].stderr).toBe("groundwire: --tag needs --package, --published or --artifact\n");
  expect(runs[3].stdout).toContain("- **attestation:** absent");
});

test("a repository's text stays text", () => {
  const { repo } = project();
  const fix = repo.commit("\u001b[2J <img src=x> [a](https://example.com) ##[error]");
  const [text, markdown] = ["text", "markdown"].map((format) =>
    groundwire("provenance", fix, "--repo", repo.folder, "--format", format),
  );
  expect([text.status, text.stdout.includes("\u001b"), text.stdout.includes("##[")]).toEqual([0, false, false]);
  const html = new MarkdownIt({ html: true, linkify: true }).render(markdown.stdout);
  expect([html.includes("&lt;img"), /<(img|a) /.test(html)]).toEqual([true, false]);
});

test("the library gives what the command prints", async () => {
  const { provenance } = await import(pathToFileURL(join(PROJECT, "dist", "index.js")).href);
  const { repo, fix } = project();
  const printed = groundwire("provenance", fix, "--repo", repo.folder, "--format", "json").stdout;
  expect(await provenance(repo.folder, fix)).toEqual(JSON.parse(printed));
});
