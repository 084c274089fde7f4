import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { git } from "../support/git.ts";
import { requirePrograms } from "../support/programs.ts";
import { writeFiles } from "../support/real-run.ts";
import { serve } from "../support/server.ts";
import { requireDescriptions } from "./support/description.ts";
import { TOKEN } from "./support/github.ts";
import { host } from "./support/hosted.ts";
import { ADD, FIX, fingerprint, project } from "./support/project.ts";

/* The real agents' programs, with a scripted model on loopback in place of a hosted one. */

const POLICY = 'attempts = 1\nareas = ["arithmetic"]\nboundaries = []';
const assessed = ["impact", "versions", "consumers", "compatibility", "ownership", "boundary", "verification", "gaps"];
const SCAN = {
  map: "Two scripts and a test.",
  inspected: [{ area: "arithmetic", note: "add subtracts" }],
  findings: [
    {
      ...ADD,
      evidence: [{ path: "src/add.sh", quote: "$1 - $2" }],
      ...Object.fromEntries(assessed.map((name) => [name, `the ${name}`])),
    },
  ],
};

/** What the model does next: run a command, or end with a message. */
function nextMove(conversation, hasRunCommand) {
  if (conversation.includes("# Scan"))
    return { say: `I found one.\n\`\`\`json\n${JSON.stringify(SCAN, undefined, 1)}\n\`\`\`` };
  if (conversation.includes("# Review")) return { say: '{"verdict": "approve", "reason": "It adds."}' };
  return hasRunCommand ? { say: "Repaired." } : { run: `${FIX}; env` };
}

function responsesEvents({ input }) {
  const { say, run } = nextMove(
    JSON.stringify(input),
    input.some(({ type }) => type === "function_call_output"),
  );
  const item = run
    ? {
        type: "function_call",
        call_id: "call",
        name: "exec_command",
        arguments: JSON.stringify({ cmd: run, login: false }),
      }
    : { type: "message", role: "assistant", id: "message", content: [{ type: "output_text", text: say }] };
  return [
    { type: "response.created", response: { id: "response" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "response" } },
  ];
}

function messagesEvents({ messages, model }) {
  const conversation = JSON.stringify(messages);
  const { say, run } = nextMove(conversation, conversation.includes('"tool_result"'));
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: "message_start",
      message: { id: `message-${messages.length}`, type: "message", role: "assistant", model, content: [], usage },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: run ? { type: "tool_use", id: "call", name: "Bash", input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: run
        ? { type: "input_json_delta", partial_json: JSON.stringify({ command: run }) }
        : { type: "text_delta", text: say },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: run ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

const codexSettings = (url) => `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;

const SET_UPS = {
  codex({ root }, url) {
    writeFiles(join(root, "agent-home"), { ".codex/config.toml": codexSettings(url) });
    return ["--agent-home", join(root, "agent-home")];
  },
  claude({ env }, url) {
    Object.assign(env, { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up-model-key" });
    return [];
  },
};

test.for(["codex", "claude"])("%s takes a defect from a scan to a labelled draft", async (agent, context) => {
  requirePrograms(context, agent);
  const faultsIn = requireDescriptions(context);
  const made = project(context, {}, POLICY);
  const { github, bare } = await host(made);
  const heard = [];
  const model = await serve(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    heard.push(JSON.stringify(body));
    const events = (agent === "codex" ? responsesEvents : messagesEvents)(body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  const flags = ["--agent", agent, ...SET_UPS[agent](made, model.url), "--check", "sh tests/add.sh", "--publish"];
  const before = fingerprint(made.repo);

  const { status, stderr, tasks } = await made.improve("run", ...flags, "--format", "json");
  expect({ status, tasks, stderr }).toMatchObject({
    status: 0,
    tasks: [{ finding: "add", state: "published", pullRequest: { number: 1 } }],
  });
  const [pull] = github.pulls;
  expect(github.pulls).toMatchObject([{ draft: true, labels: ["groundwire"], title: "fix: add the operands" }]);
  expect(pull.body).toContain("proof: `sh tests/add.sh` exits 1 before and exits 0 after");
  expect(git(bare, "show", `${pull.head}:src/add.sh`)).toBe("echo $(($1 + $2))");
  expect(heard.join()).toContain("GROUNDWIRE_FINDING=add");
  expect(heard.join()).not.toContain(TOKEN);
  expect(faultsIn(github.exchanges)).toEqual([]);
  expect(fingerprint(made.repo)).toBe(before);
});
