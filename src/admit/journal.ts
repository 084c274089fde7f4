import { execFile } from "node:child_process";
import { chmodSync, closeSync, constants, openSync, readSync } from "node:fs";
import { promisify } from "node:util";

const PIPE_BYTES = 65_536;

/**
 * Calls `use` while there is a named pipe at `path`, and gives the lines that were written to it. The pipe can only
 * be written to, so what a sandbox has once said it cannot take back.
 */
export async function withJournal<T>(path: string, use: () => Promise<T>): Promise<[T, string[]]> {
  await promisify(execFile)("mkfifo", ["-m", "600", path]);
  const descriptor = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  chmodSync(path, 0o222);
  try {
    const result = await use();
    const buffer = Buffer.alloc(PIPE_BYTES);
    let length = 0;
    try {
      length = readSync(descriptor, buffer);
    } catch {
      // An empty pipe says that a read would block.
    }
    return [result, buffer.toString("utf8", 0, length).split("\n").filter(Boolean)];
  } finally {
    closeSync(descriptor);
  }
}
