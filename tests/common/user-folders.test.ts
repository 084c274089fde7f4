import { homedir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { userPath } from "../../src/user-folders.ts";

afterEach(() => vi.unstubAllEnvs());

test("the XDG variables choose the folders", () => {
  vi.stubEnv("XDG_STATE_HOME", "/somewhere");
  expect(userPath("state", "runs")).toBe(join("/somewhere", "groundwire", "runs"));
});

test.each(["", "relative"])("XDG_CONFIG_HOME=%j is ignored", (value) => {
  vi.stubEnv("XDG_CONFIG_HOME", value);
  expect(userPath("settings")).toBe(join(homedir(), ".config", "groundwire"));
});
