export const manifest = (fields) => JSON.stringify({ name: "root", version: "1.0.0", ...fields }, undefined, 2);

export const scripts = (table, fields = {}) => ({ "package.json": manifest({ scripts: table, ...fields }) });

/** Two packages with these scripts; `@x/b` depends on `@x/a`. */
export const monorepo = (a, b, root = {}, rootFields = {}) => ({
  ...scripts(root, { private: true, workspaces: ["packages/*"], ...rootFields }),
  "pnpm-workspace.yaml": "packages: [packages/*]\nlinkWorkspacePackages: true\n",
  "packages/a/package.json": manifest({ name: "@x/a", scripts: a }),
  "packages/b/package.json": manifest({ name: "@x/b", scripts: b, dependencies: { "@x/a": "1.0.0" } }),
});
