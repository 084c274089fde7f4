import { styleText } from "node:util";
import type { Colours, TerminalOptions } from "./terminal.ts";

export function coloursFor({ colour }: TerminalOptions): Colours {
  const style =
    (name: keyof Colours) =>
    (text: string): string =>
      colour ? styleText(name, text, { validateStream: false }) : text;
  return { bold: style("bold"), dim: style("dim"), red: style("red"), yellow: style("yellow"), cyan: style("cyan") };
}
