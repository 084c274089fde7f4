import { once } from "node:events";
import { setEnvironmentData } from "node:worker_threads";
import { fetchShallow } from "../fleet/cache.ts";
import { FLEET_FORMATS } from "../fleet/formats.ts";
import { auditEach, type Outcome } from "../fleet/index.ts";
import { DEFAULT_TIME_LIMIT, withoutCredentials } from "../targets.ts";
import { InputError } from "../repo/errors.ts";
import { clip, inert } from "../report/terminal.ts";
import { takeShard } from "../shard.ts";
import type { AuditFlags } from "./audit.ts";
import { complain, openStream, terminalFor } from "./output.ts";
import { IN_COMMAND } from "./tuning.ts";

const CLEAR_LINE = "\r\u001b[K";

/** On a terminal, one line that names the repository whose turn it is. In a log, a line for each that is done. */
function progressOf(names: readonly string[], isWanted: boolean) {
  const { stderr } = process;
  const isLive = stderr.isTTY && process.env.TERM !== "dumb";
  const line = (index: number): string => inert(`[${index + 1}/${names.length}] ${names[index]}`);
  return {
    begin(index: number): void {
      if (isWanted && isLive && index < names.length) stderr.write(clip(line(index), (stderr.columns || 80) - 1));
    },
    end(index: number): void {
      if (isWanted) stderr.write(isLive ? CLEAR_LINE : `${line(index)}\n`);
    },
  };
}

/** Waits for a slow reader, so that results do not pile up in memory. False once the reader has gone. */
async function isStillRead(): Promise<boolean> {
  const { stdout } = process;
  if (!stdout.writableNeedDrain) return !stdout.errored;
  return once(stdout, "drain").then(
    () => true,
    () => false,
  );
}

export async function fetchAlone(url: string, { rev, timeLimit = DEFAULT_TIME_LIMIT }: AuditFlags) {
  try {
    return await fetchShallow(url, { rev, seconds: timeLimit });
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${withoutCredentials(url)}: ${error.message}`) : error;
  }
}

export async function auditMany(all: readonly string[], flags: AuditFlags): Promise<number> {
  setEnvironmentData(IN_COMMAND, true);
  const { format, output } = flags;
  const render = FLEET_FORMATS[format];
  if (!render)
    throw new InputError(`--format ${format} is for one repository; several are written as text, html, json or jsonl`);
  if (flags.rulesFrom !== undefined) throw new InputError("--rules-from is for one repository");
  const targets = takeShard(all, flags.shard);
  const names = targets.map(withoutCredentials);
  const terminal = terminalFor(output);
  const stream = openStream(output);
  const progress = progressOf(names, !flags.quiet);
  let status = 0;

  async function* watched(): AsyncGenerator<Outcome> {
    const job = { flags, terminal: flags.all && format === "text" ? terminal : undefined };
    let index = 0;
    progress.begin(index);
    for await (const outcome of auditEach(targets, job, flags)) {
      progress.end(index++);
      const own =
        "error" in outcome ? complain(new InputError(`${outcome.repository}: ${outcome.error}`)) : outcome.status;
      status = Math.max(status, own);
      yield outcome;
      progress.begin(index);
    }
  }

  for await (const text of render(watched(), { names, terminal })) {
    stream.write(text);
    if (output === undefined && !(await isStillRead())) break;
  }
  return status;
}
