import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { judge } from "../../src/index.ts";
import { endpointOf } from "../../src/judge/options.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";
import { completion, freshHome, modelSaying, modelServer, verdictOn } from "./support.ts";

async function judged(context, { url }, options = {}, steps = 1) {
  freshHome(context);
  vi.stubEnv("GROUNDWIRE_JUDGE_KEY", "plum-key");
  vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const runs = Array.from({ length: steps }, (_, index) => `acme-${index}x lint`);
  return judge(scratch(context, { [CI]: workflow(...runs) }), { url, model: "mock", ...options });
}

const sound = (prompt) => completion(JSON.stringify(verdictOn(prompt)));
const refuse = (response, status, headers = {}, text = "") => void response.writeHead(status, headers).end(text);

test("an OpenAI-compatible server is asked with the schema, and its tokens are counted", async (context) => {
  const server = await modelSaying();
  const report = await judged(context, server);
  expect(server.seen).toMatchObject([
    {
      path: "/v1/chat/completions",
      headers: { authorization: "Bearer plum-key" },
      body: {
        model: "mock",
        messages: [{ role: "system" }, { role: "user" }],
        response_format: { type: "json_schema" },
      },
    },
  ]);
  expect(report.edges).toMatchObject([
    {
      class: "anchored",
      actorCanWrite: false,
      decidedBy: "judge",
      judge: { model: "mock", before: { class: "unknown" } },
    },
  ]);
  expect(report.judge).toMatchObject({ asked: 1, decided: 1, requests: 1, inputTokens: 100, outputTokens: 20 });
  expect(report.judge.groundingRatio).toEqual({ withJudge: 1, withoutJudge: 0 });
  expect(report.summary).toMatchObject({ traced: 0, anchored: 1, unknown: 0 });
});

test.for([
  ["a tool call", (input) => ({ type: "tool_use", id: "1", name: "verdict", input })],
  ["text", (input) => ({ type: "text", text: JSON.stringify(input) })],
])("Anthropic's format is spoken, with the answer as %s", async ([, block], context) => {
  const server = await modelServer(({ prompt }) => ({
    content: [block(verdictOn(prompt))],
    usage: { input_tokens: 70, output_tokens: 7 },
  }));
  const report = await judged(context, server, { api: "anthropic" });
  expect(server.seen).toMatchObject([
    {
      path: "/v1/messages",
      headers: { "x-api-key": "plum-key", "anthropic-version": "2023-06-01" },
      body: { system: expect.any(String), max_tokens: 2048, tool_choice: { name: "verdict" } },
    },
  ]);
  expect(report.judge).toMatchObject({ decided: 1, inputTokens: 70, outputTokens: 7 });
});

test.for([
  ["", "/v1/chat/completions"],
  ["/v1/", "/v1/chat/completions"],
  ["/v1/chat/completions", "/v1/chat/completions"],
  ["/v1beta/openai", "/v1beta/openai/chat/completions"],
  ["/", "/chat/completions"],
  ["/proxy?api-version=2", "/proxy/chat/completions?api-version=2"],
])("the address %j reaches a server at %s", async ([given, served], context) => {
  const { url } = await modelServer(({ path, prompt, response }) =>
    path === served ? sound(prompt) : refuse(response, 404),
  );
  expect((await judged(context, { url: url + given })).judge.decided).toBe(1);
});

test("a provider's key goes to that provider alone", (context) => {
  freshHome(context);
  vi.stubEnv("OPENAI_API_KEY", "one");
  vi.stubEnv("ANTHROPIC_API_KEY", "two");
  const keyFor = (url) => endpointOf({ url, model: "any" }).key;
  expect(["https://api.openai.com/v1", "https://api.anthropic.com", "http://127.0.0.1:1"].map(keyFor)).toEqual([
    "one",
    "two",
    undefined,
  ]);
});

test.for([
  ["in a code fence", (text) => `Here:\n\`\`\`json\n${text}\n\`\`\``],
  ["after its thoughts", (text) => `<think>{ maybe }</think>${text}`],
  ["in parts", (text) => [{ type: "text", text }]],
  ["with null for what it leaves out", (text) => text.replace("{", '{"kind":null,')],
])("an answer %s is read", async ([, dress], context) => {
  const server = await modelServer(({ prompt }) => completion(dress(JSON.stringify(verdictOn(prompt)))));
  expect((await judged(context, server)).judge.decided).toBe(1);
});

test.for([
  ["prose", () => completion("It is anchored."), "it is not JSON"],
  ["an answer that is cut off", () => completion('{"class": "anch', { finish_reason: "length" }), "cut off"],
  ["a refusal", () => completion(null, { message: { content: null, refusal: "No." } }), "refused to answer"],
  ["another API's reply", () => ({ choices: [] }), "not in the API's format"],
  ["an endless reply", () => completion("x".repeat(2 ** 21)), "not in the API's format"],
  ["a refused key", ({ response }) => refuse(response, 401, {}, "bad key plum-key"), "401: bad key [masked]"],
  ["a redirect", ({ response }) => refuse(response, 307, { location: "/elsewhere" }), "answered 307"],
  ["a long rate limit", ({ response }) => refuse(response, 429, { "retry-after": "3600" }), "answered 429"],
  ["silence", () => undefined, "timed out"],
])("%s leaves the edge as it was, after one request", async ([, answer, reason], context) => {
  const server = await modelServer(answer);
  const report = await judged(context, server, { timeout: reason === "timed out" ? 1 : 60 });
  expect(report.edges).toMatchObject([{ class: "unknown", decidedBy: "trace" }]);
  expect(report.judge).toMatchObject({ requests: 1, undecided: [{ reason: expect.stringContaining(reason) }] });
});

test("Anthropic's refusal leaves the edge as it was", async (context) => {
  const server = await modelServer(() => ({ content: [], stop_reason: "refusal" }));
  expect((await judged(context, server, { api: "anthropic" })).judge.undecided[0].reason).toContain(
    "refused to answer",
  );
});

test("a rate limit is waited out for as long as the server asks", async (context) => {
  const times = [];
  const server = await modelServer(({ prompt, response, number }) => {
    times.push(performance.now());
    return number === 1 ? refuse(response, 429, { "retry-after": "0.5" }) : sound(prompt);
  });
  expect((await judged(context, server)).judge).toMatchObject({ decided: 1, requests: 2 });
  expect(times[1] - times[0]).toBeGreaterThan(450);
});

test("a server that keeps failing is not asked about every edge", async (context) => {
  const server = await modelServer(({ response }) => refuse(response, 429, { "retry-after": "0" }));
  const { judge: result } = await judged(context, server, { concurrency: 1 }, 10);
  expect(result).toMatchObject({ decided: 0, requests: 9 });
  expect(result.undecided.at(-1).reason).toBe("not asked: 3 requests in a row had failed");
});

test("a server that refuses the schema is asked plainly from then on", async (context) => {
  const server = await modelServer(({ body, prompt, response }) =>
    body.response_format ? refuse(response, 400) : sound(prompt),
  );
  expect((await judged(context, server, { concurrency: 1 }, 3)).judge).toMatchObject({ decided: 3, requests: 4 });
});

test("requests overlap up to the bound and no further", async (context) => {
  let resolve;
  const filled = new Promise((done) => (resolve = done));
  let [open, most] = [0, 0];
  const server = await modelServer(async ({ prompt }) => {
    most = Math.max(most, ++open);
    if (open === 3) resolve();
    await filled;
    await sleep(20);
    open--;
    return sound(prompt);
  });
  expect((await judged(context, server, { concurrency: 3 }, 9)).judge.decided).toBe(9);
  expect(most).toBe(3);
});

test("the budget holds even if every answer is as long as it may be", async (context) => {
  const usage = { prompt_tokens: 500, completion_tokens: 2048 };
  const server = await modelServer(({ prompt }) => ({ ...sound(prompt), usage }));
  const { judge: result } = await judged(context, server, { budget: 6000 }, 6);
  expect(result).toMatchObject({ decided: 2, requests: 2 });
  expect(result.undecided[0].reason).toContain("budget of 6000 tokens");
});

test("what an answer leaves of its share of the budget goes to the next", async (context) => {
  expect((await judged(context, await modelSaying(), { budget: 4000 }, 6)).judge.decided).toBe(6);
});
