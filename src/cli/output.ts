import { writeFileSync } from "node:fs";
import { InputError } from "../repo/errors.ts";
import type { TerminalOptions } from "../report/terminal.ts";

const PLAIN_WIDTH = 120;

export function terminalFor(file: string | undefined): TerminalOptions {
  const { env, stdout } = process;
  const isTerminal = file === undefined && stdout.isTTY;
  const isForced = file === undefined && Boolean(env.FORCE_COLOR) && env.FORCE_COLOR !== "0";
  return {
    colour: !env.NO_COLOR && (isForced || (isTerminal && env.TERM !== "dumb")),
    width: isTerminal && stdout.columns > 0 ? Math.min(stdout.columns, PLAIN_WIDTH) : PLAIN_WIDTH,
  };
}

export function deliver(text: string, file: string | undefined): void {
  if (file === undefined) {
    // A reader such as `head` may close the pipe early, which is no fault.
    process.stdout.once("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") throw error;
    });
    process.stdout.write(text);
    return;
  }
  try {
    writeFileSync(file, text);
  } catch (error) {
    throw new InputError(`cannot write ${file}: ${error instanceof Error ? error.message : String(error)}`);
  }
}
