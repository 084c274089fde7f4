const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** Whatever starts a stretch that is not code, and the variables whose names look like such a start. */
const OPENING =
  /(?<variable>[$@%&]#?[\w:]+|\$[^\w\s{$])|(?<prose>#.*|^=[a-z][^]*?(?:^=cut.*|(?![^]))|^__(?:END|DATA)__$[^]*)|<<~?(?<quote>["']?)(?<tag>[A-Za-z_]\w*)\k<quote>|(?<![\w>-])(?<operator>q[qwxr]?|[msy]|tr)(?:\s+(?!#))?(?!=>)[^\w\s,;)}\]]|["'`/\n]/gm;

/** After these a slash starts a pattern, and after anything else it divides. */
const BEFORE_PATTERN = /(^|[(,=~!&|{;?:]|\b(if|elsif|unless|while|until|and|or|not|split|grep|map|return))\s*$/;

/** The offset after the delimiter that closes the one at `start`; infinite if none does. */
function closingEnd(text: string, start: number): number {
  const opener = text.charAt(start);
  const closer = CLOSERS[opener] ?? opener;
  for (let index = start + 1, depth = 1; index < text.length; index++) {
    if (text[index] === "\\") index++;
    else if (text[index] === closer && --depth === 0) return index + 1;
    else if (text[index] === opener) depth++;
  }
  return Number.POSITIVE_INFINITY;
}

function quotedEnd(text: string, start: number, operator = ""): number {
  const end = closingEnd(text, start);
  if (!/^(s|y|tr)$/.test(operator)) return end;
  const hasOwnBrackets = text.charAt(start) in CLOSERS;
  return closingEnd(text, hasOwnBrackets ? end + text.slice(end).search(/\S|$/) : end - 1);
}

const spaces = (text: string): string => text.replace(/[^\n]/g, " ");

/**
 * Perl with its comments, POD and here-documents turned to spaces, and each string or pattern to spaces between `"`;
 * a command keeps its backticks. Offsets stay as they were. Undefined if the text was not understood.
 */
export function blankPerl(text: string): string | undefined {
  const opening = new RegExp(OPENING);
  const tags: string[] = [];
  let code = "";
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const { variable, prose, tag, operator } = match.groups ?? {};
    const [token] = match;
    const start = match.index;
    let end = start + token.length;
    code += text.slice(code.length, start);
    if (tag !== undefined) tags.push(tag);
    const isDivision = token === "/" && !BEFORE_PATTERN.test(text.slice(Math.max(0, start - 80), start));
    if (variable !== undefined || isDivision) code += token.replace(/["'`]/, "_");
    else if (prose !== undefined || token === "\n") {
      for (const ending of token === "\n" ? tags.splice(0) : []) {
        const line = new RegExp(`^[ \\t]*${ending}$`, "m").exec(text.slice(end));
        if (!line) return undefined;
        end += line.index + line[0].length;
      }
      code += spaces(text.slice(start, end));
    } else {
      if (tag === undefined) end = quotedEnd(text, end - 1, operator);
      if (end > text.length) return undefined;
      const mark = token === "`" || operator === "qx" ? "`" : '"';
      code += mark + spaces(text.slice(start + 1, end - 1)) + mark;
    }
    opening.lastIndex = end;
  }
  code += text.slice(code.length);
  return code.split("{").length === code.split("}").length ? code : undefined;
}
