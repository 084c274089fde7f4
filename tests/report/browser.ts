import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect } from "vitest";
import { launchChromium } from "../../scripts/chromium.mjs";
import { requirePrograms } from "../support/programs.ts";

/** Gives a way to open a page from a file in Chromium. A request, a script's error or a CSP report fails the test. */
export function useChromium() {
  let launching;
  afterAll(async () => (await launching)?.close());
  return async (context, html, { hash = "", ...options } = {}) => {
    requirePrograms(context, "chromium");
    const folder = mkdtempSync(join(tmpdir(), "groundwire-page-"));
    const url = pathToFileURL(join(folder, "report.html"));
    writeFileSync(url, html);
    const page = await (await (launching ??= launchChromium())).newPage({ offline: true, ...options });
    const troubles = [];
    page.on("request", (request) => request.url().startsWith(url.href) || troubles.push(request.url()));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error.message));
    context.onTestFinished(async () => {
      await page.close();
      rmSync(folder, { recursive: true });
      expect(troubles).toEqual([]);
    });
    await page.goto(url.href + hash);
    return Object.assign(page, { troubles });
  };
}

const PATIENCE = { timeout: 20_000 };

/** Waits for the text of the elements that match. */
export const expectTexts = (page, selector) => expect.poll(() => page.locator(selector).allTextContents(), PATIENCE);

export const expectCount = (page, selector) => expect.poll(() => page.locator(selector).count(), PATIENCE);
