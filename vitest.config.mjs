import { defineConfig } from "vitest/config";
import { vitePlugin } from "./scripts/browser-bundles.mjs";

export default defineConfig({
  plugins: [vitePlugin],
  test: { include: ["tests/**/*.test.ts"], exclude: ["tests/cases/**"], testTimeout: 120_000, isolate: false },
});
