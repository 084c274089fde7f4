import type { Os } from "../../trace/call.ts";

/** The system that runner tags, a pool or an image name point to. */
export function osNamedIn(labels: string): Os | undefined {
  if (/windows|(?<![a-z])(win(?![a-z])|vs20\d\d)|powershell/i.test(labels)) return "windows";
  if (/(?<![a-z])(mac(?![a-z])|macos|osx|darwin|xcode)/i.test(labels)) return "macos";
  return /linux|ubuntu|debian|docker/i.test(labels) ? "linux" : undefined;
}
