export const MAX_FILE_BYTES = 8 * 1024 * 1024;
export const MAX_NESTING = 200;
export const MAX_ALIAS_NODES = 1_000_000;
export const MAX_CALL_DEPTH = 64;
export const MAX_TOKENS = 1_000_000;
