import { lchownSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

export const NOBODY = 65534;

/** Root keeps an owner's rights over the host's device nodes even without capabilities, so its jobs run as nobody. */
export const isRoot = (): boolean => process.geteuid?.() === 0;

/** Makes a file or folder that groundwire created writable from inside a sandbox. Follows no link. */
export function handOver(path: string): void {
  if (!isRoot()) return;
  lchownSync(path, NOBODY, NOBODY);
  if (lstatSync(path).isDirectory()) for (const name of readdirSync(path)) handOver(join(path, name));
}
