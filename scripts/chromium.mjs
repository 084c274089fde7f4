import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Starts the `chromium` that is on PATH, without a window. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
