// Takes the README's picture of the example's HTML report. Needs `npm run build` first, and `chromium` on PATH.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "./chromium.mjs";

const WIDTH = 1280;
const MARGIN = 11;

const { outdir } = parseArgs({ options: { outdir: { type: "string", default: "dist" } } }).values;
const audit = [join(outdir, "groundwire.cjs"), "audit", "examples/basket", "--format", "html", "--fail-on", "never"];
const { status, stdout, stderr } = spawnSync(process.execPath, audit, { encoding: "utf8" });
if (status !== 0) throw new Error(stderr);

const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 }, colorScheme: "light" });
  await page.setContent(stdout);
  await page.locator(".wires path").first().waitFor({ state: "attached" });
  const { y, height } = await page.locator(".board").first().boundingBox();
  const clip = { x: 0, y: 0, width: WIDTH, height: y + height + MARGIN };
  await page.screenshot({ path: "docs/images/report.png", fullPage: true, clip });
} finally {
  await browser.close();
}
