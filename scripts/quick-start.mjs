import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Stand-ins for built-in modules whose loading costs more than a small audit, and which are seldom used. */
const STAND_INS = {
  // It brings in the whole network stack.
  child_process: ["exec", "execFile", "execFileSync", "execSync", "fork", "spawn", "spawnSync"]
    .map((name) => `Object.defineProperty(exports, "${name}", { get: () => require("node:child_process").${name} });`)
    .join("\n"),
  // Requiring it reads every property, and so opens all three standard streams.
  process: "module.exports = process;",
};

/** yaml's build for Node looks up an environment variable for each token. Its other build is the same without that. */
const YAML = join(dirname(createRequire(import.meta.url).resolve("yaml/package.json")), "browser", "index.js");

const PREFIX = "\0stand-in:";

/** A Rolldown plugin that shortens the bundle's start. */
export const quickStart = {
  name: "quick-start",
  resolveId: {
    filter: { id: new RegExp(`^(yaml|(node:)?(${Object.keys(STAND_INS).join("|")}))$`) },
    handler(specifier, importer) {
      if (specifier === "yaml") return YAML;
      return importer.startsWith(PREFIX) ? undefined : PREFIX + specifier.replace("node:", "");
    },
  },
  load: { filter: { id: new RegExp(`^${PREFIX}`) }, handler: (id) => STAND_INS[id.slice(PREFIX.length)] },
};
