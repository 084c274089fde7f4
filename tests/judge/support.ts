import { join } from "node:path";
import { json } from "node:stream/consumers";
import { vi } from "vitest";
import { runIn, scratch } from "../support/scratch.ts";
import { serve } from "../support/server.ts";

/** Gives the test folders of its own for settings, state and cache, here and in the commands that it runs. */
export function freshHome(context, files = {}) {
  const home = scratch(context, files);
  for (const kind of ["CONFIG", "STATE", "CACHE"]) vi.stubEnv(`XDG_${kind}_HOME`, join(home, kind.toLowerCase()));
  vi.stubEnv("GROUNDWIRE_JUDGE_KEY", "");
  context.onTestFinished(() => vi.unstubAllEnvs());
  return home;
}

export async function run(root, args, input = "") {
  const result = await runIn(root, args, { env: { XDG_CACHE_HOME: process.env.XDG_CACHE_HOME }, input });
  return { ...result, json: args.includes("json") && result.stdout ? JSON.parse(result.stdout) : undefined };
}

/** A verdict that cites the first line of the step that a prompt asks about. */
export function verdictOn(prompt, fields = {}) {
  const [, path, line] = /^Classify the \w+ at (.+):(\d+)\.$/m.exec(prompt);
  return {
    class: "anchored",
    producer: "its exit status",
    actorCanWrite: null,
    argument: "It fails on a fault in the sources.",
    evidence: [{ path, line: Number(line) }],
    confidence: 0.75,
    ...fields,
  };
}

export const completion = (content, more = {}) => ({
  choices: [{ message: { role: "assistant", content }, finish_reason: "stop", ...more }],
  usage: { prompt_tokens: 100, completion_tokens: 20 },
});

/** An API on loopback. `answer` gives a reply's body, or nothing once it has dealt with the response itself. */
export async function modelServer(answer) {
  const seen = [];
  const { url } = await serve(async (request, response, number) => {
    const body = await json(request);
    const call = { path: request.url, headers: request.headers, body, prompt: body.messages.at(-1).content };
    seen.push(call);
    const reply = await answer({ ...call, response, number });
    if (reply) response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  return { url, seen, flags: ["--judge-url", url, "--judge-model", "mock"] };
}

/** A model that gives every step the same verdict, or the one that `fields` makes of its prompt. */
export const modelSaying = (fields = {}) =>
  modelServer(({ prompt }) =>
    completion(JSON.stringify(verdictOn(prompt, typeof fields === "function" ? fields(prompt) : fields))),
  );
