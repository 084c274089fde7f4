import pLimit, { type LimitFunction } from "p-limit";
import * as v from "valibot";
import type { Judgement } from "../audit/report.ts";
import { download, Unreachable } from "../http.ts";
import type { Repo } from "../repo/repo.ts";
import { maskSecrets } from "../secrets.ts";
import type { Question } from "./inquiry.ts";
import type { Endpoint } from "./options.ts";
import { INSTRUCTIONS, promptFor } from "./prompt.ts";
import { type Answer, scrutinise } from "./scrutiny.ts";
import { objectIn } from "./verdict.ts";
import { MAX_OUTPUT_TOKENS, type Reply, type Wire } from "./wire.ts";

export type Cost = Pick<Judgement, "requests" | "inputTokens" | "outputTokens" | "seconds">;

export const NO_COST: Cost = { requests: 0, inputTokens: 0, outputTokens: 0, seconds: 0 };

const MAX_REPLY_BYTES = 1024 * 1024;
const MAX_FAILURES_IN_A_ROW = 3;
/** Statuses that are about one request. Any other would meet the next request too. */
const BAD_REQUEST = new Set<unknown>([400, 413, 422]);

/** On the high side for code, and used where a server does not count. */
const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);

export const requestBody = (wire: Wire, model: string, question: Question): object => ({
  ...wire.body(model, promptFor(question)),
  ...wire.extras,
});

async function limitedText(chunks: AsyncIterable<Uint8Array>): Promise<string> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > MAX_REPLY_BYTES) break;
    parts.push(chunk);
  }
  return Buffer.concat(parts).toString();
}

/** A model behind an API, asked a few questions at a time until the budget is spent or the server keeps failing. */
export class Model {
  private readonly limit: LimitFunction;
  private readonly started = performance.now();
  private readonly spent = { requests: 0, inputTokens: 0, outputTokens: 0 };
  /** The tokens that requests under way may still use. */
  private reserved = 0;
  private readonly underWay = new Set<Promise<unknown>>();
  private failuresInARow = 0;
  private urls: readonly string[];
  private takesExtras = true;

  constructor(readonly endpoint: Endpoint) {
    this.limit = pLimit(endpoint.concurrency);
    this.urls = endpoint.urls;
  }

  get cost(): Cost {
    const ms = this.spent.requests === 0 ? 0 : performance.now() - this.started;
    return { ...this.spent, seconds: Math.round(ms / 100) / 10 };
  }

  /** The answer has been held to the files of `repo`. */
  ask(question: Question, repo: Repo): Promise<Answer> {
    return this.limit(async () => {
      const { budget } = this.endpoint;
      const input = tokensIn(INSTRUCTIONS + promptFor(question));
      const most = input + MAX_OUTPUT_TOKENS;
      while (this.spent.inputTokens + this.spent.outputTokens + this.reserved + most > budget) {
        if (this.underWay.size === 0) return { fault: `not asked: it may exceed the budget of ${budget} tokens` };
        await Promise.race(this.underWay);
      }
      if (this.failuresInARow >= MAX_FAILURES_IN_A_ROW)
        return { fault: `not asked: ${MAX_FAILURES_IN_A_ROW} requests in a row had failed` };
      this.reserved += most;
      const hearing = this.hear(question, repo, input).finally(() => {
        this.reserved -= most;
        this.underWay.delete(hearing);
      });
      this.underWay.add(hearing);
      return hearing;
    });
  }

  private async hear(question: Question, repo: Repo, estimatedInput: number): Promise<Answer> {
    const { key = "" } = this.endpoint;
    let reply: Reply | undefined;
    try {
      reply = await this.send(question, this.urls, this.takesExtras);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      if (!BAD_REQUEST.has(error.cause)) this.failuresInARow++;
      // A server that refuses a key may quote it.
      return { fault: maskSecrets(error.message, [key]) };
    }
    this.failuresInARow = 0;
    this.spent.inputTokens += reply?.inputTokens ?? estimatedInput;
    this.spent.outputTokens += reply?.outputTokens ?? tokensIn(reply?.text ?? "");
    if (!reply) return { fault: "the server's reply is not in the API's format" };
    if (reply.text === undefined) return { fault: "the model refused to answer" };
    const said = objectIn(reply.text);
    return said === undefined && reply.isCutOff
      ? { fault: "the answer was cut off at the token limit" }
      : scrutinise(said, question, repo);
  }

  /** Falls back to the next address or to the plainest request, and remembers what worked. */
  private async send(question: Question, urls: readonly string[], withExtras: boolean): Promise<Reply | undefined> {
    const { wire, model, key, timeout } = this.endpoint;
    const [url = "", ...others] = urls;
    const request = {
      post: withExtras ? requestBody(wire, model, question) : wire.body(model, promptFor(question)),
      headers: wire.headers(key),
      silenceMs: timeout * 1000,
      longestMs: timeout * 1000,
      onTry: () => this.spent.requests++,
    };
    try {
      const parsed = v.safeParse(wire.reply, objectIn((await download(url, request, limitedText)) ?? ""));
      [this.urls, this.takesExtras] = [urls, withExtras];
      return parsed.success ? parsed.output : undefined;
    } catch (error) {
      const status = error instanceof Unreachable ? error.cause : undefined;
      if ((status === 404 || status === 405) && others.length > 0) return this.send(question, others, withExtras);
      if (BAD_REQUEST.has(status) && withExtras) return this.send(question, urls, false);
      throw error;
    }
  }
}
