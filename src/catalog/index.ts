import { generalActions } from "./actions/plumbing.ts";
import type { Action, Tool } from "./entry.ts";
import { commonTools } from "./tools/common.ts";

export const TOOLS: readonly (readonly Tool[])[] = [commonTools];

export const ACTIONS: readonly (readonly Action[])[] = [generalActions];
