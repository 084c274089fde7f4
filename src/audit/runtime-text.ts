import { display } from "../trace/value.ts";
import { HOME, WORKSPACE_ROOT } from "../trace/workspace.ts";

const ROOT = new RegExp(`(?<![\\w.])${WORKSPACE_ROOT}(/|(?![\\w.-]))`, "g");

/** Run-time text as a report shows it: paths relative to the repository, and what is unknown as an ellipsis. */
export const withoutWorkspace = (text: string): string =>
  display(text)
    .replace(ROOT, (_, slash: string) => (slash ? "" : "."))
    .replaceAll(HOME, "~");
