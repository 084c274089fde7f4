import { MAX_NESTING } from "../../../../repo/limits.ts";
import type { Location, Source } from "../../../../repo/source.ts";

/** A line of a Groovy or Kotlin build script, or the head of a block. */
export interface Statement {
  readonly text: string;
  readonly at: Location;
  /** The heads of the blocks around it, outermost first. */
  readonly within: readonly Statement[];
}

const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[^"'/{}()[\]\n;]+|[^]/g;

/** Build scripts are programs. Only their outline is read: which statements stand in which blocks. */
export function parseOutline(file: Source): Statement[] {
  const statements: Statement[] = [];
  const blocks: { head: Statement; brackets: number }[] = [];
  let [text, start, brackets] = ["", 0, 0];
  const finish = (): Statement => {
    const within = blocks.slice(0, MAX_NESTING).map(({ head }) => head);
    const statement = { text: text.trim(), at: file.locate(start), within };
    if (statement.text !== "") statements.push(statement);
    text = "";
    return statement;
  };
  for (const { 0: token, index } of file.text.matchAll(TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    if (token === "{") {
      blocks.push({ head: finish(), brackets });
      brackets = 0;
    } else if (token === "}") {
      finish();
      brackets = blocks.pop()?.brackets ?? 0;
    } else if (token === ";" || (token === "\n" && brackets <= 0 && !text.trimEnd().endsWith(","))) finish();
    else {
      if (text.trim() === "") start = index;
      brackets += "([".includes(token) ? 1 : ")]".includes(token) ? -1 : 0;
      text += token;
    }
  }
  finish();
  return statements;
}

export const stringsIn = (text: string): string[] =>
  [...text.matchAll(/"([^"]*)"|'([^']*)'/g)].map(([, double, single]) => double ?? single ?? "");

export const namesIn = (text: string): string[] => text.match(/[A-Za-z_][\w-]*/g) ?? [];
