import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { git } from "../../support/git.ts";
import { serve } from "../../support/server.ts";
import { StandIn, TOKEN } from "./github.ts";

/** git's own server, which is a CGI program. */
function serveGit(root, request, body, response) {
  const [path, query = ""] = request.url.split("?");
  const { stdout } = spawnSync("git", ["http-backend"], {
    input: body,
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"],
      REMOTE_USER: "bot",
      PATH_INFO: path,
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    },
  });
  const end = stdout.indexOf("\r\n\r\n");
  const headers = stdout
    .toString("latin1", 0, end)
    .split("\r\n")
    .map((line) => line.split(": "));
  response.writeHead(200, Object.fromEntries(headers)).end(stdout.subarray(end + 4));
}

/** Puts a project on a stand-in for GitHub on loopback, over a real bare repository, with a chat webhook beside it. */
export async function host({ root, repo, env }) {
  const bare = join(root, "forge/acme/widget.git");
  git(root, "clone", "--bare", repo, bare);
  const github = new StandIn("", {
    head: (branch) => git(bare, "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`) || undefined,
    files: (branch) =>
      git(bare, "diff", "--name-only", `main...${branch}`)
        .split("\n")
        .map((path) => ({ path })),
  });
  const notices = [];
  const { url } = await serve(async (request, response) => {
    const body = await buffer(request);
    const { authorization } = request.headers;
    const json = () => (body.length > 0 ? JSON.parse(body.toString()) : undefined);
    if (request.url === "/chat") response.end(String(notices.push(json())));
    else if (!request.url.includes(".git/")) {
      const answer = github.answer(request.method, request.url, authorization, json());
      response.writeHead(answer.status, answer.headers).end(JSON.stringify(answer.body));
    } else if (authorization === `Basic ${btoa(`x-access-token:${TOKEN}`)}`)
      serveGit(join(root, "forge"), request, body, response);
    else response.writeHead(403).end();
  });
  github.url = url;
  git(repo, "remote", "add", "origin", `${url}/acme/widget.git`);
  Object.assign(env, { GITHUB_API_URL: url, GITHUB_TOKEN: TOKEN, GROUNDWIRE_NOTICE_URL: `${url}/chat` });
  return { github, bare, notices };
}
