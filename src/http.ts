import type { IncomingMessage } from "node:http";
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

interface Options {
  readonly headers: Readonly<Record<string, string>>;
  readonly signal: AbortSignal;
}

interface Answer {
  readonly status: number;
  readonly retryAfter: string | null | undefined;
  readonly body: AsyncIterable<Uint8Array> | null;
}

async function get(url: URL, options: Options): Promise<Answer> {
  const { status, headers, body } = await fetch(url, options);
  return { status, retryAfter: headers.get("retry-after"), body };
}

/** Not `fetch`, which gives up after 300 s without headers: a model on a processor can think for longer. */
async function postJson(url: URL, { headers, signal }: Options, value: object): Promise<Answer> {
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const options = { method: "POST", headers: { "content-type": "application/json", ...headers }, signal };
  const body = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve).on("error", reject).end(JSON.stringify(value));
  });
  return { status: body.statusCode ?? 0, retryAfter: body.headers["retry-after"], body };
}

interface Refusal {
  readonly status: number;
  /** What the server says is wrong with a POST. */
  readonly complaint: string;
  readonly pauseMs: number | undefined;
}

/** `Retry-After` is a number of seconds or a date. */
function pauseAskedFor(asked: string): number | undefined {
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
    const options = { headers: { "user-agent": "groundwire", ...request.headers }, signal: stop.signal };
    const { status, retryAfter, body } = await (post ? postJson(url, options, post) : get(url, options));
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const chunk of body ?? []) {
        silence.refresh();
        yield chunk;
      }
    }
    if (status >= 200 && status < 300) return { body: await read(chunks()) };
    return { status, complaint: post ? await startOf(chunks()) : "", pauseMs: pauseAskedFor(retryAfter ?? "") };
  } catch (error) {
    throw stop.signal.aborted ? stop.signal.reason : error;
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
      const fault: NodeJS.ErrnoException = answer.cause instanceof Error ? answer.cause : answer;
      // Where every address of a host refuses, the error has only a code.
      const message = fault.message || fault.code;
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
