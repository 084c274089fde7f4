import * as v from "valibot";

export interface Preset {
  /** It reads its brief from standard input. */
  readonly argv: readonly string[];
  /** The variables of the caller's that it gets. */
  readonly variables: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** The text of an event that is a message to the user. Its output has one event a line. */
  readonly message: v.GenericSchema<unknown, string>;
}

export const PRESETS = {
  codex: {
    // It runs in groundwire's sandbox, which lets nothing make another inside it.
    argv: ["codex", "exec", "--json", "--ephemeral", "--ignore-rules", "--sandbox", "danger-full-access"],
    variables: ["CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"],
    message: v.pipe(
      v.object({ item: v.object({ type: v.literal("agent_message"), text: v.string() }) }),
      v.transform(({ item }) => item.text),
    ),
  },
  claude: {
    argv: [
      ["claude", "--print", "--bare", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
      ["--strict-mcp-config", "--setting-sources", "user", "--allowedTools", "Bash,Read,Edit,Write"],
      ["--permission-mode", "acceptEdits"],
    ].flat(),
    variables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL"],
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1", DISABLE_TELEMETRY: "1" },
    message: v.pipe(
      v.object({ type: v.literal("result"), result: v.string() }),
      v.transform(({ result }) => result),
    ),
  },
} as const satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
