import type { ActionWork } from "../ci/pipeline.ts";
import type { Call } from "../trace/call.ts";
import { display } from "../trace/value.ts";

/** Stands in a shape for a value that is a path. */
const SOME_PATH = "PATH";

const LOOKS_LIKE_PATH = /^\.+$|[/*]|\.[a-z]\w*$/i;

export const isPath = (call: Call, word: string): boolean =>
  /^[^\s-]\S*$/.test(word) && (LOOKS_LIKE_PATH.test(word) || call.kind(word) !== undefined);

/** A first word may be a subcommand, even if the repository has a folder of that name. */
export const maySubcommand = (word: string): boolean => /^[a-z][\w:-]*$/i.test(word);

const setting = (call: Call, name: string, value: string): string =>
  `${name}=${isPath(call, value) ? SOME_PATH : display(value)}`;

/**
 * What a call says, apart from the files that it names: a command's arguments without the paths, or an action's
 * inputs as `name=value` in alphabetical order. Text that is only known at run time is `…`.
 */
export function shapeOf(call: Call, action?: ActionWork): string[] {
  if (action) return [...action.inputs].map(([name, { text }]) => setting(call, name, text.trim())).sort();
  return call.args.flatMap((word, index) => {
    const [, name, value = ""] = /^([\w-]+)=(.*)$/s.exec(word) ?? [];
    if (name !== undefined) return setting(call, name, value);
    return isPath(call, word) && !(index === 0 && maySubcommand(word)) ? [] : display(word);
  });
}
