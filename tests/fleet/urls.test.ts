import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeEach, expect, test } from "vitest";
import { commitAll, git } from "../support/git.ts";
import { requirePrograms } from "../support/programs.ts";
import { writeFiles } from "../support/real-run.ts";
import { CI, reportsIn, runIn, scratch, workflow } from "../support/scratch.ts";

beforeEach((context) => requirePrograms(context, "git"));

const within = (folder) => readdirSync(folder).map((name) => join(folder, name));

/** A repository whose tag `v1` has one step and whose default branch has two. */
function remote(context) {
  const root = scratch(context, { [`origin/${CI}`]: workflow("pytest") });
  const origin = join(root, "origin");
  const first = commitAll(origin);
  git(origin, "tag", "--annotate", "--message", "One", "v1");
  const change = (...runs) => {
    writeFiles(origin, { [CI]: workflow(...runs) });
    commitAll(origin);
  };
  change("pytest", "mypy .");
  const copies = () => within(join(root, "cache", "groundwire", "repositories")).flatMap(within);
  return { root, first, change, copies, url: pathToFileURL(origin).href };
}

const stepsOf = async (root, args, options) =>
  reportsIn((await runIn(root, [...args, "--format", "jsonl"], options)).stdout).map(({ summary }) => summary.steps);

/** Serves one repository on loopback, by git's smart protocol and behind a password. */
async function serveGit(context, folder) {
  const server = createServer((request, response) => {
    if (request.url.startsWith("/silent")) return;
    if (request.headers.authorization !== `Basic ${btoa("me:hunter2")}`) {
      response.writeHead(401, { "www-authenticate": "Basic" }).end();
      return;
    }
    const isListing = request.method === "GET";
    response.setHeader("content-type", `application/x-git-upload-pack-${isListing ? "advertisement" : "result"}`);
    if (isListing) response.write("001e# service=git-upload-pack\n0000");
    const backend = spawn("git", [
      "upload-pack",
      "--stateless-rpc",
      ...(isListing ? ["--advertise-refs"] : []),
      folder,
    ]);
    if (!isListing) request.pipe(backend.stdin);
    backend.stdout.pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

test("a URL is fetched shallow, reused while it stands still, and replaced when it moves", async (context) => {
  const { root, url, change, copies } = remote(context);
  expect(await stepsOf(root, [url, url, url])).toEqual([2, 2, 2]);
  const [copy, ...others] = copies();
  expect([git(copy, "rev-list", "--all", "--count"), readdirSync(copy), others]).toEqual(["1", [".git"], []]);

  writeFiles(copy, { ".git/mark": "" });
  expect(await stepsOf(root, [url])).toEqual([2]);
  expect([copies(), existsSync(join(copy, ".git/mark"))]).toEqual([[copy], true]);

  utimesSync(copy, 0, 0);
  change("pytest", "mypy .", "ruff check");
  expect(await stepsOf(root, [url])).toEqual([3]);
  expect([copies().length, existsSync(copy)]).toEqual([1, false]);
});

test("--rev names a tag or a commit of the remote", async (context) => {
  const { root, url, first } = remote(context);
  expect(await stepsOf(root, [url, "origin", "--rev", "v1"])).toEqual([1, 1]);
  expect(await stepsOf(root, [url, "--rev", first])).toEqual([1]);
  expect(await runIn(root, [url, "--rev", "v9"])).toMatchObject({
    status: 2,
    stderr: `groundwire: ${url}: cannot be fetched: couldn't find remote ref v9\n`,
  });
});

test("from a git hook, the hook's own repository is left alone", async (context) => {
  const { root, url } = remote(context);
  const own = scratch(context);
  commitAll(own);
  expect(await stepsOf(root, [url], { env: { GIT_DIR: join(own, ".git") } })).toEqual([2]);
  expect(git(own, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
});

test("over HTTP a password is used and kept nowhere, and a refusing or silent server stops no other", async (context) => {
  const { root, copies } = remote(context);
  const host = await serveGit(context, join(root, "origin"));
  const urls = [`${host}/silent`, `me:hunter2@${host}/a`, `me:hunter3@${host}/b`, `${host}/c`].map(
    (rest) => `http://${rest}`,
  );
  const env = { HOME: root, GIT_CONFIG_NOSYSTEM: "1", GIT_ASKPASS: "", no_proxy: "127.0.0.1" };
  const { status, stdout, stderr } = await runIn(root, [...urls, "--format", "json", "--time-limit", "3"], { env });
  const { repositories, failed } = JSON.parse(stdout);
  expect([status, repositories.map(({ repository }) => repository)]).toEqual([2, [`http://${host}/a`]]);
  expect(failed.map(({ error }) => error)).toEqual([
    expect.stringContaining("not fetched after 3 s"),
    expect.stringContaining("Authentication failed"),
    expect.stringContaining("terminal prompts disabled"),
  ]);
  const kept = readdirSync(copies()[0], { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  expect([stdout, stderr, ...kept].join()).not.toContain("hunter");
});
