import { existsSync } from "node:fs";
import * as v from "valibot";
import { conform, describeIssue } from "../repo/conform.ts";
import { InputError } from "../repo/errors.ts";
import { requireVersion } from "../repo/format-version.ts";
import { readUserFile } from "../repo/user-file.ts";
import { userPath } from "../user-folders.ts";
import { type Wire, WIRES } from "./wire.ts";

/** A timer holds little more than two million seconds. */
const MAX_TIMEOUT = 999_999;

const positive = v.pipe(v.number(), v.integer(), v.minValue(1));

const optionsSchema = v.partial(
  v.strictObject({
    url: v.string(),
    model: v.string(),
    api: v.picklist(["openai", "anthropic"]),
    /** Tokens for one repository. */
    budget: positive,
    concurrency: positive,
    /** Seconds for one request. */
    timeout: v.pipe(positive, v.maxValue(MAX_TIMEOUT, `is over ${MAX_TIMEOUT}`)),
  }),
);

export type JudgeOptions = v.InferOutput<typeof optionsSchema>;

const SETTINGS_VERSION = 1;
const settingsSchema = v.strictObject({ version: v.optional(v.number()), judge: v.optional(optionsSchema, {}) });

export interface Endpoint extends Required<Pick<JudgeOptions, "model" | "budget" | "concurrency" | "timeout">> {
  /** The addresses to try in turn, while one is not found. */
  readonly urls: readonly string[];
  readonly wire: Wire;
  readonly key: string | undefined;
}

const settingsPath = (): string => userPath("settings", "settings.toml");

/** Fills in from the user's own settings. Nothing here is ever read from a repository. */
export function withSettings(given: JudgeOptions): JudgeOptions {
  if (!existsSync(settingsPath())) return given;
  const data = readUserFile(settingsPath());
  requireVersion(data, SETTINGS_VERSION);
  const { judge } = conform(settingsSchema, data);
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...judge, api: given.url === undefined ? judge.api : undefined, ...Object.fromEntries(chosen) };
}

/** A provider's usual variable is sent to that provider alone. */
const KEY_VARIABLES: Readonly<Record<string, string>> = {
  "https://api.openai.com": "OPENAI_API_KEY",
  "https://api.anthropic.com": "ANTHROPIC_API_KEY",
};

function urlsOf(url: URL, { path }: Wire): string[] {
  const base = url.pathname.replace(/\/+$/, "");
  const hasVersion = /\/v\d\w*(\/|$)/.test(base);
  const paths = base.endsWith(path) ? [base] : hasVersion ? [base + path] : [`${base}/v1${path}`, base + path];
  return paths.map((each) => url.origin + each + url.search);
}

export function endpointOf(options: JudgeOptions): Endpoint {
  const [issue] = v.safeParse(v.object(optionsSchema.entries), options).issues ?? [];
  if (issue) throw new InputError(`the judge's ${describeIssue(issue)}`);
  const { url: address, model, budget = 200_000, concurrency = 4, timeout = 60 } = options;
  if (!address || !model)
    throw new InputError(
      `the judge needs --judge-url and --judge-model, or url and model under [judge] in ${settingsPath()}`,
    );
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError("the judge's address must start with http:// or https://");
  if (url.username || url.password)
    throw new InputError("the judge's address holds a password; put the key in GROUNDWIRE_JUDGE_KEY");
  const isAnthropic = url.hostname === "api.anthropic.com" || /\/(messages|anthropic)\/?$/.test(url.pathname);
  const wire = WIRES[options.api ?? (isAnthropic ? "anthropic" : "openai")];
  const key = process.env.GROUNDWIRE_JUDGE_KEY || process.env[KEY_VARIABLES[url.origin] ?? ""];
  return { urls: urlsOf(url, wire), wire, key: key?.trim(), model, budget, concurrency, timeout };
}
