import { join } from "node:path";

/** The path of a file that ships as it is. This module, and every chunk of the build, lies one folder below the root. */
export const packageFile = (...parts: string[]): string => join(import.meta.dirname, "..", ...parts);
