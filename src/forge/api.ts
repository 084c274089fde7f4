import { downloadText, Unreachable } from "../http.ts";
import type { Data } from "../repo/data.ts";
import { parseJson } from "../repo/json.ts";
import { fileSource } from "../repo/source.ts";

export interface GitHubAccess {
  readonly apiUrl: string;
  readonly token: string | undefined;
}

export function gitHubAccess(): GitHubAccess {
  const { GITHUB_API_URL, GITHUB_TOKEN, GH_TOKEN } = process.env;
  return { apiUrl: GITHUB_API_URL || "https://api.github.com", token: GITHUB_TOKEN || GH_TOKEN };
}

/** Undefined where GitHub answers with one of the `optional` statuses. */
export async function get(
  { apiUrl, token }: GitHubAccess,
  path: string,
  optional: readonly number[] = [],
): Promise<Data | undefined> {
  const url = `${apiUrl.replace(/\/$/, "")}${path}`;
  const headers = { accept: "application/vnd.github+json", ...(token ? { authorization: `Bearer ${token}` } : {}) };
  const body = await downloadText(url, { headers, optional }).catch((error: Error) => {
    const wasRefused = typeof error.cause === "number";
    throw wasRefused && !token ? new Unreachable(`${error.message}; a private repository needs GITHUB_TOKEN`) : error;
  });
  return body === undefined ? undefined : parseJson(fileSource(url, body));
}
