import { defineConfig } from "vitest/config";
import { browserBundles } from "./scripts/browser-bundles.mjs";
import { eagerImports } from "./scripts/deferred-imports.mjs";

export default defineConfig({
  plugins: [browserBundles, eagerImports],
  test: {
    include: ["tests/**/*.test.ts"],
    exclude: ["tests/cases/**"],
    testTimeout: 120_000,
    isolate: false,
    maxWorkers: "100%",
  },
});
