import type { Action } from "../entry.ts";

export const generalActions: readonly Action[] = [
  { uses: ["actions/checkout", "actions/cache", "*/setup-*"], role: "provision" },
  { uses: ["actions/upload-artifact", "actions/download-artifact"], role: "transport" },
];
