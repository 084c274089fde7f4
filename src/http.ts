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
}

const SILENCE_MS = 15_000;
const LONGEST_MS = 600_000;
const PAUSES_MS = [200, 800];
const PASSING = new Set([408, 429, 500, 502, 503, 504]);

type Reader<Body> = (chunks: AsyncIterable<Uint8Array>) => Promise<Body>;

async function attempt<Body>(url: URL, request: Request, read: Reader<Body>): Promise<{ status: number; body?: Body }> {
  const stop = new AbortController();
  const giveUp = (): void => stop.abort(new Error("timed out"));
  const [silence, deadline] = [setTimeout(giveUp, request.silenceMs ?? SILENCE_MS), setTimeout(giveUp, LONGEST_MS)];
  try {
    const headers = { "user-agent": "groundwire", ...request.headers };
    const { ok, status, body } = await fetch(url, { headers, signal: stop.signal });
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const chunk of body ?? []) {
        silence.refresh();
        yield chunk;
      }
    }
    return ok ? { status, body: await read(chunks()) } : { status };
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
    const pause = PAUSES_MS[tries];
    if (answer instanceof Error) {
      const { message } = answer.cause instanceof Error ? answer.cause : answer;
      if (pause === undefined) throw new Unreachable(`${shown} could not be reached: ${message}`);
    } else if ("body" in answer || request.optional?.includes(answer.status)) return answer.body;
    else if (pause === undefined || !PASSING.has(answer.status))
      throw new Unreachable(`${shown} answered ${answer.status}`, { cause: answer.status });
    await sleep(pause);
  }
}

/** @throws Unreachable */
export const downloadText = (address: string | URL, request: Request = {}): Promise<string | undefined> =>
  download(address, request, text);
