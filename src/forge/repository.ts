import * as v from "valibot";
import { InputError } from "../repo/errors.ts";
import type { GitHub } from "./client.ts";

export interface Repository {
  /** It stays the same when the repository is renamed. */
  readonly id: number;
  readonly owner: string;
  readonly name: string;
  readonly cloneUrl: string;
  readonly defaultBranch: string;
  readonly isProtected: boolean;
}

export interface Address {
  readonly host: string;
  readonly slug: string;
}

export const routeOf = ({ owner, name }: Repository): string => `/repos/${owner}/${name}`;

/** The host and OWNER/NAME in a remote's address, in any of git's notations. */
export function addressOf(remote: string): Address | undefined {
  const [, host, slug] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|[:/])([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(remote) ?? [];
  return host && slug && !host.startsWith(".") ? { host: host.toLowerCase(), slug } : undefined;
}

/** Whether this API speaks for the host, so that the token may go to both. */
export function servesHost(apiUrl: string, host: string): boolean {
  const api = URL.canParse(apiUrl) ? new URL(apiUrl).hostname : undefined;
  if (api === undefined) throw new InputError(`GITHUB_API_URL: "${apiUrl}" is not an address`);
  return api.replace(/^api\./, "") === host.replace(/^(ssh|www)\./, "");
}

export async function findRepository(github: GitHub, slug: string): Promise<Repository> {
  const found = await github.get(
    `/repos/${slug}`,
    v.object({
      id: v.number(),
      name: v.string(),
      owner: v.object({ login: v.string() }),
      clone_url: v.string(),
      default_branch: v.string(),
    }),
  );
  const branch = await github.get(
    `/repos/${slug}/branches/${encodeURIComponent(found.default_branch)}`,
    v.object({ protected: v.boolean() }),
  );
  return {
    id: found.id,
    owner: found.owner.login,
    name: found.name,
    cloneUrl: found.clone_url,
    defaultBranch: found.default_branch,
    isProtected: branch.protected,
  };
}
