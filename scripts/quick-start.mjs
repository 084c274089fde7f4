import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Stand-ins for built-in modules whose loading costs more than a small audit, and which are seldom used. */
const STAND_INS = {
  // It brings in the whole network stack.
  child_process: ["spawn", "spawnSync"]
    .map((name) => `export const ${name} = (...args) => require("node:child_process").${name}(...args);`)
    .join("\n"),
  // Requiring it reads every property, and so opens all three standard streams.
  process: "module.exports = process;",
};

/** yaml's build for Node looks up an environment variable for each token. Its other build is the same without that. */
const YAML = join(dirname(createRequire(import.meta.url).resolve("yaml/package.json")), "browser", "index.js");

/** An esbuild plugin that shortens the bundle's start. */
export const quickStart = {
  name: "quick-start",
  setup(build) {
    const filter = new RegExp(`^(node:)?(${Object.keys(STAND_INS).join("|")})$`);
    build.onResolve({ filter }, ({ path, namespace }) =>
      namespace === "stand-in" ? undefined : { path: path.replace("node:", ""), namespace: "stand-in" },
    );
    build.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => ({ contents: STAND_INS[path] }));
    build.onResolve({ filter: /^yaml$/ }, () => ({ path: YAML }));
  },
};
