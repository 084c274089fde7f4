import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["tests/**/*.test.ts"], exclude: ["tests/cases/**"], testTimeout: 120_000, isolate: false },
});
