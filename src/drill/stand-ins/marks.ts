import { formatLocation, replaceInSource, type Source } from "../../repo/source.ts";
import type { Check } from "../../trace/trace.ts";
import { STAND_IN } from "./program.ts";

/** `[[ … ]]` whole, or the word `test` or `[`, where a command may start. */
const TEST =
  /(?<=(?:^|[;&|({!'"]|\b(?:if|elif|while|until|then|do|else))[ \t]*[@+-]?)(?:\[\[ .*? \]\]|(?:test|\[)(?= ))/gm;

/** The line at which a check is a shell's own `test`, which no stand-in on `PATH` would see. */
export function placeOfTest({ tool, chain }: Check): string | undefined {
  const at = chain.at(-1);
  return tool === "test" && at ? formatLocation(at) : undefined;
}

/** The text with the tests at these places sent through the stand-in, each under a mark of its own. */
export const markTests = (source: Source, places: ReadonlySet<string>): string =>
  replaceInSource(source, TEST, ({ 0: text, index }) => {
    const place = formatLocation(source.locate(index));
    // In hexadecimal, the mark needs no quoting in JSON, a makefile or a quoted script.
    const marked = `${STAND_IN} ${index}-${Buffer.from(place).toString("hex")}`;
    if (!places.has(place)) return text;
    return text.startsWith("[[") ? `if ${text}; then ${marked} true; else ${marked} false; fi` : `${marked} ${text}`;
  }).text;

export const placeOfMark = (mark: string): string => Buffer.from(mark.replace(/.*-/, ""), "hex").toString();
