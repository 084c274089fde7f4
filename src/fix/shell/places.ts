import { type Command, forEachChild, parse, type Statement, type SyntaxNode, type Word } from "unbash";
import { baseName } from "../../repo/tree.ts";
import { type Script, scriptsAt } from "../embedding/index.ts";
import type { Range } from "../edit.ts";
import type { Problem } from "../problem.ts";

/** A statement, and where it stands. */
export interface Place {
  readonly script: Script;
  readonly statement: Statement;
  readonly node: Statement["command"];
  /** The list that it is one of. */
  readonly siblings: readonly Statement[];
  /** The nodes between the enclosing statement and that list, outermost first. */
  readonly holders: readonly SyntaxNode[];
  readonly parent: Place | undefined;
}

export const textOf = ({ script }: Place, { pos, end }: Range): string => script.text.slice(pos, end);

export const wordsOf = ({ name, args }: Command): Word[] =>
  [name, ...args].filter((word): word is Word => word?.type === "Word");

export const nameOf = (node: SyntaxNode | undefined): string =>
  node?.type === "Command" ? baseName(node.name?.value ?? "") : "";

/** The nodes of one kind in a node, itself included. */
export function nodesIn<Type extends SyntaxNode["type"]>(
  node: SyntaxNode,
  type: Type,
): Extract<SyntaxNode, { type: Type }>[] {
  const found = node.type === type ? [node as Extract<SyntaxNode, { type: Type }>] : [];
  forEachChild(node, (child) => void found.push(...nodesIn(child, type)));
  return found;
}

/** The script that a command hands to `sh -c` or `trap`, where it is one word in plain quotes. */
function innerScript(outer: Script, command: Command): Script | undefined {
  const words = wordsOf(command);
  const shell = words.findIndex(({ value }) => /^(ba)?sh$/.test(baseName(value)));
  const flag = words.findIndex(({ value }, index) => index > shell && /^-\w*c$/.test(value));
  const word = nameOf(command) === "trap" ? words[1] : shell >= 0 && flag >= 0 ? words[flag + 1] : undefined;
  if (!word || !/^('[^']*'|"[^"$`\\]*")$/.test(word.text)) return undefined;
  const start = word.pos + 1;
  const encode = (text: string): string =>
    word.text.startsWith("'") ? text.replaceAll("'", String.raw`'\''`) : text.replace(/["$`\\]/g, "\\$&");
  return {
    text: word.text.slice(1, -1),
    languages: new Set([words[shell]?.value.endsWith("bash") ? "bash" : "sh"]),
    takesLines: false,
    later: `${outer.text.slice(command.end)}\n${outer.later}`,
    fileOffset: (offset) => outer.fileOffset(start + offset),
    toFile: (edits) =>
      outer.toFile(edits.map(({ pos, end, text }) => ({ pos: start + pos, end: start + end, text: encode(text) }))),
  };
}

/** Every statement of a script and of the scripts quoted in it, outermost first. None if it does not parse. */
export function placesIn(script: Script): Place[] {
  const root = parse(script.text);
  const places: Place[] = [];
  const visit = (node: SyntaxNode, holders: readonly SyntaxNode[], parent: Place | undefined): void => {
    if (node.type === "Script" || node.type === "CompoundList") {
      // Positions between backticks with escapes do not index the script's text.
      if ("source" in node && node.source !== undefined) return;
      for (const statement of node.commands) {
        const place = { script, statement, node: statement.command, siblings: node.commands, holders, parent };
        places.push(place);
        visit(statement.command, [], place);
      }
      return;
    }
    const inner = node.type === "Command" ? innerScript(script, node) : undefined;
    if (inner) places.push(...placesIn(inner));
    forEachChild(node, (child) => visit(child, [...holders, node], parent));
  };
  if (!root.errors?.length) visit(root, [], undefined);
  return places;
}

/** Whether part of a place is written on the problem's line. */
export function touchesLine({ at, file }: Problem, { script }: Place, { pos, end }: Range): boolean {
  const lineOf = (offset: number): number => file.locate(script.fileOffset(offset)).line;
  return lineOf(pos) <= at.line && at.line <= lineOf(end - 1);
}

export const placesAt = (problem: Problem): Place[] =>
  scriptsAt(problem)
    .flatMap(placesIn)
    .filter((place) => touchesLine(problem, place, place.node));

/** The simple commands of a statement itself, through its lists and pipes, and not those of its blocks. */
export function commandsOf(node: Statement["command"]): Command[] {
  if (node.type === "AndOr" || node.type === "Pipeline") return node.commands.flatMap(commandsOf);
  return node.type === "Command" ? [node] : [];
}

export const statementsAfter = ({ statement, siblings }: Place): Statement[] =>
  siblings.slice(siblings.indexOf(statement) + 1);
