import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { InputError } from "../../repo/errors.ts";
import { HOME, snapshotOfFolder, stage, withScratch } from "../../sandbox/index.ts";
import { findProgram } from "../../sandbox/paths.ts";
import { maskSecrets } from "../../secrets.ts";
import { type Result, resultOf, type Runner } from "../workshop/runner.ts";
import { type Preset, type PresetName, PRESETS } from "./presets.ts";

export interface AgentOptions {
  /** A coding agent's command-line program, for whichever role has no command of its own. */
  readonly agent?: PresetName;
  /** More arguments for that program. */
  readonly agentArg?: readonly string[];
  /** Shell commands that repair, scan and review. Each gets its brief on standard input. */
  readonly agentCommand?: string;
  readonly scanCommand?: string;
  readonly reviewCommand?: string;
  /** More of the caller's variables to pass on, by name. */
  readonly agentEnv?: readonly string[];
  /** A folder whose files are copied into each agent's otherwise empty home. */
  readonly agentHome?: string;
  /** The seconds for which an agent may print nothing. */
  readonly stall?: number;
}

export interface Consultation {
  readonly brief: string;
  readonly folder: string;
  readonly access: "read" | "write";
  /** The file to keep its output in. */
  readonly log: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

export interface Reply extends Result {
  /** The JSON that its last message ends with. */
  readonly answer: unknown;
}

const STALL_SECONDS = 600;
const PROXIES = ["http_proxy", "https_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);
export const NOTICE_VARIABLE = "GROUNDWIRE_NOTICE_URL";
const FORGE_VARIABLES = ["GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", NOTICE_VARIABLE];
/** A shorter value is a setting, and would be found in any text. */
const SHORTEST_SECRET = 12;

const Json = v.pipe(v.string(), v.parseJson());

/** A model puts prose before its answer, and often a code fence around it. */
function finalJson(message: string): unknown {
  const text = message.trimEnd().replace(/\s*```$/, "");
  const starts = /[}\]]$/.test(text) ? [...text.matchAll(/^(?:[^\n{[]*: *| *)(?=[{[])/gm)] : [];
  for (const { 0: lead, index } of starts.slice(-2000).reverse()) {
    const parsed = v.safeParse(Json, text.slice(index + lead.length));
    if (parsed.success) return parsed.output;
  }
  return undefined;
}

function lastMessage({ message }: Preset, stdout: string): string {
  const events = stdout.split("\n").map((line) => v.safeParse(v.pipe(Json, message), line));
  return events.findLast((event) => event.success)?.output ?? "";
}

const passedOn = ({ agent, agentEnv = [] }: AgentOptions): string[] => [
  ...(agent ? PRESETS[agent].variables : []),
  ...agentEnv,
];

/** The values that must reach neither a patch nor a log: the forge's credentials, and those given to agents. */
export const knownSecrets = (options: AgentOptions): string[] =>
  [...FORGE_VARIABLES, ...passedOn(options).filter((name) => /KEY|TOKEN|SECRET|PASS/i.test(name))]
    .map((name) => process.env[name] ?? "")
    .filter((value) => value.length >= SHORTEST_SECRET);

/** @throws InputError */
export function checkAgentOptions(options: AgentOptions): void {
  const { agent, agentEnv = [], agentHome } = options;
  if (agent && !findProgram(PRESETS[agent].argv[0])) throw new InputError(`--agent: ${agent} is not on PATH`);
  if (agentHome !== undefined) snapshotOfFolder(agentHome);
  const unset = agentEnv.find((name) => process.env[name] === undefined);
  if (unset !== undefined)
    throw new InputError(`--agent-env: ${unset.replace(/=.*/s, "=…")} names no variable that is set`);
  const credentials = FORGE_VARIABLES.map((name) => process.env[name]).filter(Boolean);
  const leak = passedOn(options).find((name) => credentials.includes(process.env[name]));
  if (leak !== undefined) throw new InputError(`${leak} holds the forge's credential, which no agent is given`);
}

/** A subprocess in a sandbox that has the network, one checkout, and an allowed list of variables. */
export class Agent {
  private constructor(
    private readonly program: Preset | string,
    private readonly options: AgentOptions,
    private readonly runner: Runner,
  ) {}

  static for(command: string | undefined, options: AgentOptions, runner: Runner): Agent | undefined {
    const program = command ?? (options.agent && PRESETS[options.agent]);
    return program === undefined ? undefined : new Agent(program, options, runner);
  }

  get isPreset(): boolean {
    return typeof this.program !== "string";
  }

  async consult({ brief, folder, access, log, env, signal }: Consultation): Promise<Reply> {
    const { program, options, runner } = this;
    const preset = typeof program === "string" ? undefined : program;
    const argv = typeof program === "string" ? ["sh", "-c", program] : [...program.argv, ...(options.agentArg ?? [])];
    const names = [...PROXIES, ...(preset?.variables ?? []), ...(options.agentEnv ?? [])];
    const inherited = Object.entries(process.env).filter((entry): entry is [string, string] =>
      names.includes(entry[0]),
    );

    const outcome = await withScratch((home) => {
      stage(options.agentHome === undefined ? [] : snapshotOfFolder(options.agentHome).entries, home);
      const mounts = readdirSync(home, { withFileTypes: true })
        .filter((entry) => !entry.isSymbolicLink())
        .map(({ name }) => ({ from: join(home, name), at: `${HOME}/${name}`, access: "write" as const }));
      return runner.run(
        { line: argv.join(" "), isUsers: true },
        {
          argv,
          stdin: brief,
          tree: { folder, access },
          provisions: [{ mounts }],
          env: { ...preset?.env, ...Object.fromEntries(inherited), ...env },
          network: "host",
          limits: { silentSeconds: options.stall ?? STALL_SECONDS },
          signal,
        },
      );
    });
    const { secrets } = runner.settings;
    mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
    writeFileSync(log, maskSecrets(outcome.stdout + outcome.stderr, secrets), { mode: 0o600 });
    const message = preset ? lastMessage(preset, outcome.stdout) : outcome.stdout;
    return { ...resultOf(outcome, secrets), answer: finalJson(message) };
  }
}
