import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { InputError } from "../repo/errors.ts";

export interface GitHubAccess {
  readonly apiUrl: string;
  readonly token: string | undefined;
}

export function gitHubAccess(): GitHubAccess {
  const { GITHUB_API_URL, GITHUB_TOKEN, GH_TOKEN } = process.env;
  return { apiUrl: (GITHUB_API_URL || "https://api.github.com").replace(/\/$/, ""), token: GITHUB_TOKEN || GH_TOKEN };
}

export class ForgeError extends InputError {
  /** @param refusal The status with which GitHub declined. Without one, a write may have taken effect. */
  constructor(
    message: string,
    readonly refusal?: number,
  ) {
    super(message);
  }
}

/** Undefined where GitHub declines, with one of these statuses if any are given. */
export const unlessRefused = <T>(request: Promise<T>, ...statuses: readonly number[]): Promise<T | undefined> =>
  request.catch((error: unknown) => {
    const status = error instanceof ForgeError ? error.refusal : undefined;
    if (status === undefined || (statuses.length > 0 && !statuses.includes(status))) throw error;
    return undefined;
  });

export interface Wire {
  readonly fetch: (url: string, init: RequestInit) => Promise<Response>;
  readonly sleep: (milliseconds: number) => Promise<unknown>;
}

interface Request {
  readonly method: "GET" | "POST" | "PATCH";
  readonly url: string;
  readonly body?: object;
  /** A second `create` would make a second thing, so it is sent again only after a rate limit. */
  readonly effect: "read" | "update" | "create";
}

type Schema<T> = v.GenericSchema<unknown, T>;

const TIME_OUT_MS = 20_000;
const TRIES = 4;
/** GitHub asks for a second between writes, and a minute after a limit that names no time. */
const WRITE_GAP_MS = 1000;
const LIMIT_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 600_000;

const Complaint = v.object({
  message: v.optional(v.string()),
  errors: v.optional(v.array(v.union([v.string(), v.object({ message: v.optional(v.string()) })]))),
});

/** What an answer says went wrong. GraphQL says so under status 200. */
function complaintIn(body: unknown, ok: boolean): string {
  const { message, errors = [] } = v.is(Complaint, body) ? body : {};
  const details = errors.map((error) => (typeof error === "string" ? error : (error.message ?? "no detail")));
  return [ok ? undefined : message, ...details].filter(Boolean).join("; ");
}

function rateLimitWait({ status, headers }: Response, complaint: string): number | undefined {
  if (status !== 429 && !/rate limit/i.test(complaint)) return undefined;
  if (Number(headers.get("retry-after")) > 0) return Number(headers.get("retry-after")) * 1000;
  const reset = headers.get("x-ratelimit-remaining") === "0" ? Number(headers.get("x-ratelimit-reset")) : 0;
  return reset > 0 ? Math.max(WRITE_GAP_MS, reset * 1000 - Date.now()) : LIMIT_WAIT_MS;
}

/** GitHub's REST and GraphQL APIs. Every answer is checked against a schema. Each method throws ForgeError. */
export class GitHub {
  private lastWrite = -Infinity;

  constructor(
    private readonly access: GitHubAccess,
    private readonly wire: Wire = { fetch, sleep },
  ) {}

  async get<T>(path: string, schema: Schema<T>): Promise<T> {
    return (await this.send({ method: "GET", url: this.access.apiUrl + path, effect: "read" }, schema)).value;
  }

  /** Every page of a list. */
  async pages<T>(path: string, schema: Schema<T>): Promise<T[]> {
    const pages: T[] = [];
    let url: string | undefined = `${this.access.apiUrl}${path}${path.includes("?") ? "&" : "?"}per_page=100`;
    while (url !== undefined) {
      const page: { value: T; headers: Headers } = await this.send({ method: "GET", url, effect: "read" }, schema);
      pages.push(page.value);
      url = /<([^>]+)>; *rel="next"/.exec(page.headers.get("link") ?? "")?.[1];
      if (url?.startsWith(`${this.access.apiUrl}/`) === false) throw new ForgeError(`${path} goes on at another host`);
    }
    return pages;
  }

  async write<T>({ path, ...request }: Omit<Request, "url"> & { path: string }, schema: Schema<T>): Promise<T> {
    return (await this.send({ ...request, url: this.access.apiUrl + path }, schema)).value;
  }

  async graphql<T>(query: string, variables: object, schema: Schema<T>): Promise<T> {
    // GitHub Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql.
    const url = `${this.access.apiUrl.replace(/\/v3$/, "")}/graphql`;
    const effect = query.startsWith("mutation") ? "update" : "read";
    const request = { method: "POST", url, body: { query, variables }, effect } as const;
    return (await this.send(request, v.object({ data: schema }))).value.data as T;
  }

  private async send<T>(request: Request, schema: Schema<T>): Promise<{ value: T; headers: Headers }> {
    for (let attempt = 1; ; attempt++) {
      const result = await this.once(request, schema);
      if (!("error" in result)) return result;
      const { error, wait } = result;
      const mayRepeat = wait === undefined ? !error.refusal && request.effect !== "create" : wait <= LONGEST_WAIT_MS;
      if (!mayRepeat || attempt === TRIES) throw error;
      await this.wire.sleep(wait ?? 250 * 2 ** attempt);
    }
  }

  private async once<T>(
    { method, url, body, effect }: Request,
    schema: Schema<T>,
  ): Promise<{ value: T; headers: Headers } | { error: ForgeError; wait?: number }> {
    const { token } = this.access;
    if (effect !== "read") {
      await this.wire.sleep(Math.max(0, this.lastWrite + WRITE_GAP_MS - performance.now()));
      this.lastWrite = performance.now();
    }
    let response: Response;
    let answer: unknown;
    try {
      response = await this.wire.fetch(url, {
        method,
        headers: {
          accept: "application/vnd.github+json",
          "content-type": "application/json",
          "user-agent": "groundwire",
          ...(token && { authorization: `Bearer ${token}` }),
        },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(TIME_OUT_MS),
      });
      answer = await (response.ok ? response.json() : response.json().catch(() => undefined));
    } catch (error) {
      const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
      return { error: new ForgeError(`${url} gave no whole answer: ${cause instanceof Error ? cause.message : ""}`) };
    }

    const { ok, status, headers } = response;
    const complaint = complaintIn(answer, ok);
    if (ok && !complaint) {
      const parsed = v.safeParse(schema, answer);
      if (parsed.success) return { value: parsed.output, headers };
      return { error: new ForgeError(`${url} answered in an unknown form, at ${v.getDotPath(parsed.issues[0])}`) };
    }
    const needed = status === 403 || status === 404 ? headers.get("x-accepted-github-permissions") : undefined;
    const hint = token ? needed && `the token needs ${needed}` : "a private repository needs GITHUB_TOKEN";
    const message = [`${url} answered ${status}`, complaint, hint].filter(Boolean).join("; ");
    const wait = rateLimitWait(response, complaint);
    const isRefusal = status >= 400 && status < 500 && wait === undefined;
    return { error: new ForgeError(message, isRefusal ? status : undefined), wait };
  }
}
