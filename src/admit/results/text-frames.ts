import { fromTree } from "./harness.ts";
import type { Failure } from "./result.ts";

/** A failure that is known only as text. Its frames are the places that the text names, the first innermost. */
export const failureFromText = (message: string, phase: Failure["phase"] = "test"): Failure => ({
  phase,
  message,
  frames: [...message.matchAll(/(?:([\w$]+)\()?(?<![\w./-])([\w./-]+\.[a-z]+):(\d+)/g)]
    .map(([, name = "", file = "", line]) => ({ file: fromTree(file), line: Number(line), function: name }))
    .reverse(),
});
