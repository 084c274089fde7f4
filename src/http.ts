import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "./repo/errors.ts";

/** A server gave no usable answer. The message names the address, without its credentials. */
export class Unreachable extends InputError {}

export interface Request {
  readonly headers?: Readonly<Record<string, string>>;
  /** Statuses that mean "there is none", and give undefined. */
  readonly optional?: readonly number[];
  /** How long the server may stay silent, before its answer or in the middle of it. */
  readonly silenceMs?: number;
  /** How long one try may take in all. */
  readonly longestMs?: number;
  /** Sent as JSON in a POST, which must be harmless to repeat. It follows no redirect, and is not sent again after silence. */
  readonly post?: object;
  readonly onTry?: () => void;
}

const SILENCE_MS = 15_000;
const LONGEST_MS = 600_000;
const PAUSES_MS = [200, 800];
const LONGEST_PAUSE_MS = 60_000;
const PASSING = new Set([408, 429, 500, 502, 503, 504, 529]);
const MAX_COMPLAINT = 300;
const TIMED_OUT = "timed out";

type Reader<Body> = (chunks: AsyncIterable<Uint8Array>) => Promise<Body>;

interface Refusal {
  readonly status: number;
  /** What the server says is wrong with a POST. */
  readonly complaint: string;
  readonly pauseMs: number | undefined;
}

/** `Retry-After` is a number of seconds or a date. */
function pauseAskedFor(headers: Headers): number | undefined {
  const asked = headers.get("retry-after") ?? "";
  const ms = /^[\d.]+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

async function startOf(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  for await (const chunk of chunks) return `: ${new TextDecoder().decode(chunk).trim().slice(0, MAX_COMPLAINT)}`;
  return "";
}

async function attempt<Body>(url: URL, request: Request, read: Reader<Body>): Promise<{ body: Body } | Refusal> {
  request.onTry?.();
  const stop = new AbortController();
  const giveUp = (): void => stop.abort(new Error(TIMED_OUT));
  const [silence, deadline] = [
    setTimeout(giveUp, request.silenceMs ?? SILENCE_MS),
    setTimeout(giveUp, request.longestMs ?? LONGEST_MS),
  ];
  try {
    const { post } = request;
    const { ok, status, headers, body } = await fetch(url, {
      ...(post && { method: "POST", body: JSON.stringify(post), redirect: "manual" }),
      headers: { "user-agent": "groundwire", ...(post && { "content-type": "application/json" }), ...request.headers },
      signal: stop.signal,
    });
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const chunk of body ?? []) {
        silence.refresh();
        yield chunk;
      }
    }
    if (ok) return { body: await read(chunks()) };
    return { status, complaint: post ? await startOf(chunks()) : "", pauseMs: pauseAskedFor(headers) };
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    stop.abort();
  }
}

/**
 * Fetches an address and reads its body, with two more tries after a fault that may pass.
 * @throws Unreachable
 */
export async function download<Body>(
  address: string | URL,
  request: Request,
  read: Reader<Body>,
): Promise<Body | undefined> {
  const url = URL.parse(String(address));
  if (!url || !/^https?:$/.test(url.protocol)) throw new Unreachable("the address is not an http or https one");
  url.username = url.password = "";
  const shown = url.origin + url.pathname;
  for (let tries = 0; ; tries++) {
    const answer = await attempt(url, request, read).catch((error: Error) => error);
    let pause = PAUSES_MS[tries];
    if (answer instanceof Error) {
      const { message } = answer.cause instanceof Error ? answer.cause : answer;
      if (pause === undefined || (request.post && message === TIMED_OUT))
        throw new Unreachable(`${shown} could not be reached: ${message}`);
    } else if ("body" in answer) return answer.body;
    else if (request.optional?.includes(answer.status)) return undefined;
    else {
      pause &&= answer.pauseMs ?? pause;
      if (pause === undefined || pause > LONGEST_PAUSE_MS || !PASSING.has(answer.status))
        throw new Unreachable(`${shown} answered ${answer.status}${answer.complaint}`, { cause: answer.status });
    }
    await sleep(pause);
  }
}

/** @throws Unreachable */
export const downloadText = (address: string | URL, request: Request = {}): Promise<string | undefined> =>
  download(address, request, text);
