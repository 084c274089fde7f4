import { openSandbox, stage, withScratch } from "../../src/sandbox/index.ts";
import { requirePrograms } from "./programs.ts";

let opened;

/** The machine's sandbox. The running test is skipped if bubblewrap, or one of `programs`, is absent. */
export function requireSandbox(context, ...programs) {
  requirePrograms(context, "bwrap", ...programs);
  return (opened ??= openSandbox());
}

export const entriesOf = (files) =>
  Object.entries(files).map(([path, text]) => ({ path, kind: "executable", content: Buffer.from(text) }));

/** Calls `use` with a staged tree that holds `files`. */
export const withTree = (files, use) =>
  withScratch((folder) => {
    stage(entriesOf(files), folder);
    return use(folder);
  });
