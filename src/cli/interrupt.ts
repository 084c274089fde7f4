import { constants } from "node:os";

/** Node's own reply to these signals skips the `exit` listeners that remove scratch folders. Sandboxes die with it. */
export function exitOnInterrupt(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
}
