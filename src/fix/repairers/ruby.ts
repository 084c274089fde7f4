import type { Node } from "@ruby/prism/src/nodes.js";
import { parseRuby } from "../../trace/scripts/ruby/parse.ts";
import { mentionsCleanUp } from "../clean-up.ts";
import { insert, type Range, replace, statementAfter } from "../edit.ts";
import { candidate, type Repairer } from "../problem.ts";

const RESULT = "check_passed";

const isRakefile = (path: string): boolean => /rakefile(\.rb)?$|\.rake$/i.test(path);

const descendants = (node: Node): Node[] => [node, ...node.compactChildNodes().flatMap(descendants)];

/** Makes a `system` whose answer is dropped fail the task or script. */
export const repairRuby: Repairer = (problem) => {
  const { file, at } = problem;
  if (!isRakefile(at.path) && !at.path.endsWith(".rb") && !/^#!.*ruby/.test(file.text)) return [];
  const { root, kinds } = parseRuby(file);
  const bytes = Buffer.from(file.text);
  const rangeOf = ({ location: { startOffset, length } }: Node): Range => ({
    pos: bytes.toString("utf8", 0, startOffset).length,
    end: bytes.toString("utf8", 0, startOffset + length).length,
  });
  const blocks = descendants(root).flatMap((node) => (node instanceof kinds.StatementsNode ? [node.body] : []));
  // Rake gives `sh` to the file's top level, and not to the classes in it.
  const hasSh = isRakefile(at.path) && !/^\s*(class|module) /m.test(file.text);

  return blocks.flatMap((block) =>
    block.flatMap((node, index) => {
      if (!(node instanceof kinds.CallNode) || node.name !== "system" || node.receiver || !node.arguments_) return [];
      const [call, last] = [rangeOf(node), rangeOf(block.at(-1) ?? node)];
      if (file.locate(call.pos).line !== at.line) return [];
      if (index < block.length - 1 && mentionsCleanUp(file.text.slice(call.end, last.end))) {
        return candidate(problem, "keep the answer of `system`, and abort at the end of the block", [
          insert(call.pos, `${RESULT} = `),
          statementAfter(file.text, last, `abort unless ${RESULT}`),
        ]);
      }
      const name = { pos: call.pos, end: call.pos + node.name.length };
      return [
        ...(hasSh ? candidate(problem, "use Rake's `sh`, which raises", [replace(name, "sh")]) : []),
        ...candidate(problem, "pass `exception: true`", [insert(rangeOf(node.arguments_).end, ", exception: true")]),
      ];
    }),
  );
};
