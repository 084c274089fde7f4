import { sourceAt } from "../../repo/source.ts";
import { parseScript } from "../../trace/powershell/syntax/script-blocks.ts";
import { SyntaxProblem } from "../../trace/windows/scanner.ts";
import { mentionsCleanUp } from "../clean-up.ts";
import { endBefore, lineStart, type Range, statementAfter } from "../edit.ts";
import { isWrittenIn, type Script, scriptsAt } from "../embedding/index.ts";
import { type Candidate, candidate, type Problem, type Repairer } from "../problem.ts";
import { nameBash } from "./step-shell.ts";

const STATUS = "$checkStatus";
const RAISE = `if (${STATUS}) { exit ${STATUS} }`;
const MAX_STATEMENT_LINES = 40;

/** Words and line ends alone, which mean the same to bash and to PowerShell. */
const PLAIN_COMMANDS = /^[\w \n./=:+\uFFFC-]*$/;

/** The pipelines that start on the problem's line. Each ends at the first break before which the text parses. */
function pipelinesAt({ at, file }: Problem, script: Script): Range[] {
  const { text } = script;
  const starts = [...text.matchAll(/(?<=(?:^|;)[ \t]*)\S/gm)]
    .map(({ index }) => index)
    .filter((pos) => file.locate(script.fileOffset(pos)).line === at.line);
  return starts.flatMap((pos) => {
    for (const { index } of [...text.slice(pos).matchAll(/(?<!`)\n|;|$/g)].slice(0, MAX_STATEMENT_LINES)) {
      const parsed = parseScript(sourceAt(text.slice(pos, pos + index), at));
      if (parsed instanceof SyntaxProblem) continue;
      return /^(pipeline|chain)$/.test(parsed.body[0]?.kind ?? "") ? { pos, end: endBefore(text, pos + index) } : [];
    }
    return [];
  });
}

function testExitCode(problem: Problem, script: Script, pipeline: Range): Candidate[] {
  const { text, takesLines } = script;
  const onFailure = (action: string) =>
    statementAfter(text, pipeline, `if ($LASTEXITCODE -ne 0) { ${action} }`, takesLines);
  if (!mentionsCleanUp(text.slice(pipeline.end)))
    return candidate(problem, "exit when `$LASTEXITCODE` is not 0", script.toFile([onFailure("exit $LASTEXITCODE")]));
  // Under strict mode it is an error to read a variable that was never set.
  if (/Set-StrictMode/i.test(text)) return [];
  const end = endBefore(text, text.length);
  const ending = text.includes(RAISE)
    ? []
    : [statementAfter(text, { pos: lineStart(text, end), end }, RAISE, takesLines)];
  const edits = script.toFile([onFailure(`${STATUS} = $LASTEXITCODE`), ...ending]);
  return candidate(problem, "keep `$LASTEXITCODE`, and exit with it after the commands that follow", edits);
}

export const repairPowerShell: Repairer = (problem) =>
  scriptsAt(problem).flatMap((script) => {
    if (mentionsCleanUp(script.later)) return [];
    if (isWrittenIn(script, "powershell"))
      return pipelinesAt(problem, script).flatMap((pipeline) => testExitCode(problem, script, pipeline));
    // Without a `shell`, one text is read by PowerShell on Windows and by bash elsewhere, and no test suits both.
    const isShared = script.languages.has("powershell") && script.languages.has("bash");
    return isShared && PLAIN_COMMANDS.test(script.text) && !mentionsCleanUp(script.text) ? nameBash(problem) : [];
  });
