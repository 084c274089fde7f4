import { posix } from "node:path";
import { quoteForShell } from "../../trace/arguments.ts";
import type { Check } from "../../trace/trace.ts";

const WRITE_OUT = /^(-\w*w|--write-out)$/;

/** What curl prints for `--write-out '%{http_code}'`. */
export function httpStatus(argv: readonly string[], status: number): string {
  const format = argv.find((_, index) => WRITE_OUT.test(argv[index - 1] ?? ""));
  const text = format?.replace(/%\{(http|response)_code\}/g, String(status)).replace(/%\{\w+\}/g, "0");
  return text === undefined ? "" : `printf %b ${quoteForShell(text)}; `;
}

/**
 * Shell text that does what the catalogue says that a tool does on a defect with these arguments: it fails, or it
 * lists or rewrites `file`, or it passes all the same.
 */
export function failing(check: Check | undefined, file: string): string {
  const notice = `trap '' PIPE; echo "groundwire: the stand-in for $name finds a defect" >&2; `;
  if (!check) return `${notice}exit 1`;
  const { fate, signal, tool, argv, cwd } = check;
  return [
    notice,
    tool === "curl" ? httpStatus(argv, 500) : "",
    fate.outcome === "lost" && fate.loss.cause === "rewrites" ? `echo >> ${quoteForShell(file)}; ` : "",
    signal?.stdout === undefined ? "" : `echo ${quoteForShell(posix.relative(cwd, file))}; `,
    `exit ${fate.outcome === "gates" ? fate.status : 0}`,
  ].join("");
}
