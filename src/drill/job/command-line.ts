import type { Interpreter } from "../../ci/pipeline.ts";
import type { ShellOptions } from "../../trace/call.ts";
import { knownParts } from "../../trace/value.ts";

/** What only the CI service knows is empty, as a missing secret or input is there. */
export const withoutUnknowns = (text: string): string => knownParts(text).join("");

/** dash has no `pipefail`, so an `sh` that is given it is bash. */
export const shellCommand = ({ dialect, errexit, pipefail }: ShellOptions): string[] => [
  ...(dialect === "bash" ? ["bash"] : pipefail ? ["bash", "--posix"] : ["sh"]),
  ...(errexit ? ["-e"] : []),
  ...(pipefail ? ["-o", "pipefail"] : []),
];

export interface Invocation {
  readonly argv: readonly string[];
  readonly file: string;
  readonly text: string;
}

const SCRIPT = "/runner/temp/step";

/** How the CI system starts a step's script. Undefined where Linux has no such shell, or its flags cannot be seen. */
export function invocationOf(interpreter: Interpreter, script: string): Invocation | undefined {
  switch (interpreter.language) {
    case "shell":
      return interpreter.hasHiddenOptions
        ? undefined
        : { argv: [...shellCommand(interpreter), `${SCRIPT}.sh`], file: `${SCRIPT}.sh`, text: script };
    case "powershell": {
      const lines = [
        interpreter.stopsOnCmdletError ? "$ErrorActionPreference = 'stop'" : "",
        script,
        interpreter.exitsWithLastCode ? "if (Test-Path variable:LASTEXITCODE) { exit $LASTEXITCODE }" : "",
      ];
      const argv = ["pwsh", "-NoProfile", "-NonInteractive", "-Command", `. '${SCRIPT}.ps1'`];
      return { argv, file: `${SCRIPT}.ps1`, text: lines.join("\n") };
    }
    case "other":
      return { argv: interpreter.argv.map((word) => (word === "-" ? SCRIPT : word)), file: SCRIPT, text: script };
    case "cmd":
      return undefined;
  }
}
