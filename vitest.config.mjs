import { defineConfig } from "vitest/config";
import { browserBundles } from "./scripts/browser-bundles.mjs";

export default defineConfig({
  plugins: [browserBundles],
  test: { include: ["tests/**/*.test.ts"], exclude: ["tests/cases/**"], testTimeout: 120_000, isolate: false },
});
