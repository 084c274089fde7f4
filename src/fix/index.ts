export { renderAccount } from "./account.ts";
export { Folder } from "./folder.ts";
export { renderPatch } from "./patch.ts";
export { planRepairs } from "./plan.ts";
