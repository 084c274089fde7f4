export const manifest = (fields) => JSON.stringify({ name: "root", version: "1.0.0", ...fields }, undefined, 2);

export const scripts = (table, fields = {}) => ({ "package.json": manifest({ scripts: table, ...fields }) });

/** Two packages with these scripts; `@x/b` depends on `@x/a`. */
export const monorepo = (a, b, root = {}, rootFields = {}) => ({
  ...scripts(root, { private: true, workspaces: ["packages/*"], ...rootFields }),
  "pnpm-workspace.yaml": "packages: [packages/*]\nlinkWorkspacePackages: true\n",
  "packages/a/package.json": manifest({ name: "@x/a", scripts: a }),
  "packages/b/package.json": manifest({ name: "@x/b", scripts: b, dependencies: { "@x/a": "1.0.0" } }),
});

/** Keeps the real programs from looking for updates, reporting use or starting a daemon. */
export const OFFLINE = {
  npm_config_update_notifier: "false",
  npm_config_offline: "true",
  DO_NOT_TRACK: "1",
  DENO_NO_UPDATE_CHECK: "1",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
  NX_DAEMON: "false",
  NX_NO_CLOUD: "true",
};
