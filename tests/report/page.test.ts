import { expect, test } from "vitest";
import { diffHtml } from "../../src/report/page/diff/index.ts";
import { expectCount, expectTexts, useChromium } from "./browser.ts";
import {
  ACTIVE,
  auditOf,
  CI,
  example,
  HOSTILE_TEXTS,
  hostileFiles,
  job,
  noticeWith,
  workflow,
  write,
} from "./fixtures.ts";

const open = useChromium();
const examplePage = () => write("html", example());
const LINT = `#edge=${encodeURIComponent(`${CI}#lint/lint-and-type-check`)}`;
const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

const mixedPage = () =>
  write(
    "html",
    auditOf({
      [CI]: workflow({
        a: job([
          { name: "Types", run: "mypy ." },
          { name: "Piped", run: "pytest | cat" },
          { name: "Excused", run: "eslint . || true" },
          { name: "Mystery", run: "frobnicate --verify" },
          { name: "Greet", run: "echo hello" },
          { name: "Part", run: "echo goodbye" },
        ]),
      }),
      ".github/workflows/nightly.yml": workflow(
        { b: job([{ name: "Nightly", run: "cargo test" }]) },
        { on: "workflow_dispatch" },
      ),
    }),
  );

test("the same input gives the same bytes, with only the lines that are shown", async () => {
  const files = {
    [CI]: workflow({ a: job([{ run: "sh check.sh" }]) }),
    "check.sh": `# far away\n${"\n".repeat(9)}mypy . # near\n`,
  };
  const html = await write("html", auditOf(files));
  expect(html).toBe(await write("html", auditOf(files)));
  expect(html).toContain("# near");
  expect(html).not.toContain("far away");
});

test("it leads with errors and the overview, even where scripts do not run", async (context) => {
  const page = await open(context, await examplePage(), { javaScriptEnabled: false });
  await expectTexts(page, "h2").toEqual(["Errors", "Overview", "Pipelines", "Warnings and notes"]);
  await expectTexts(page, "#errors .rule").toEqual(["pipe-loses-status", "summary-skipped", "status-overwritten"]);
  await expectTexts(page, ".panel h3").toEqual([
    "Green means",
    "Green does not mean",
    "Ways to green without being right",
    "Fix first",
  ]);
});

test("it draws jobs, their needs, and steps and checks labelled by class", async (context) => {
  const page = await open(context, await examplePage());
  await expectTexts(page, ".column:nth-of-type(1) h4").toEqual(["lint", "test"]);
  await expectTexts(page, ".column:nth-of-type(2) h4").toEqual(["all-green"]);
  await expectCount(page, ".wires path").toBe(2);
  await expectTexts(page, ".step-class").toEqual(["anchored", "disarmed", "not a check"]);
  await expectTexts(page, ".check-wire > :is(code, :last-child)").toEqual([
    "mypy",
    "lost",
    "ruff",
    "gates",
    "pytest",
    "lost",
  ]);
  await page.getByRole("button", { name: "2 steps that check nothing" }).first().click();
  await expectCount(page, ".step").toBe(5);
});

test("a link opens a verdict with its grounds, its broken chain and its source", async (context) => {
  const page = await open(context, await examplePage(), { hash: LINT });
  await expectTexts(page, "dialog[open] h2").toEqual(["Lint and type-check"]);
  await expectTexts(page, "dialog dt").toEqual(
    expect.arrayContaining([
      "Producer",
      "Actor can write",
      "Evidence",
      "Decided by",
      "Confidence",
      "Runs on",
      "Oracle",
      "Controls",
    ]),
  );
  await expectTexts(page, "dialog .chain.lost li > :nth-child(2)").toEqual([
    "the job stays green",
    "make lint",
    "lint",
    "./scripts/lint.sh basket",
    "failure lost here",
    "mypy basket",
  ]);
  await expectTexts(page, "dialog figcaption").toEqual([CI, "Makefile", "scripts/lint.sh"]);
  await expectTexts(page, "dialog .fault mark").toEqual(['mypy "$@"']);
});

test("filters add up within a group, narrow across groups, and live in the address", async (context) => {
  const page = await open(context, await mixedPage());
  const press = (name) => page.locator(".filters").getByRole("button", { name }).click();
  await press("anchored");
  await expectTexts(page, ".step-title").toEqual(["Types", "Nightly"]);
  await press("unknown");
  await expectTexts(page, ".step-title").toEqual(["Types", "Mystery", "Nightly"]);
  await press("before a merge");
  await expectTexts(page, ".step-title").toEqual(["Types", "Mystery"]);
  await page.reload();
  await expectTexts(page, "[role=status]").toEqual(["2 of 7 match"]);
  await press("Clear");
  await press("with warnings");
  await expectTexts(page, ".step-title").toEqual(["Excused"]);
  await expectTexts(page, "#findings .rule").toEqual(["or-fallback"]);
});

test("search finds names, tools, rules and folded steps", async (context) => {
  const page = await open(context, await mixedPage());
  for (const [query, titles] of [
    ["GREET", ["Greet"]],
    ["cargo nightly.yml", ["Nightly"]],
    ["pipe-loses", ["Piped"]],
    ["(.*", []],
  ]) {
    await page.getByRole("searchbox").fill(query);
    await expectTexts(page, ".step-title").toEqual(titles);
  }
  await expectTexts(page, "#pipelines .empty").toEqual(["Nothing matches."]);
});

test("it can be worked by keyboard alone", async (context) => {
  const page = await open(context, await mixedPage());
  await page.keyboard.press("/");
  await page.keyboard.type("workflows/ci.yml cannot");
  await expectTexts(page, ".step-title").toEqual(["Piped", "Excused"]);
  for (let presses = 0; presses < 20 && (await page.locator(".step:focus").count()) === 0; presses++)
    await page.keyboard.press("Tab");
  for (const [key, title] of [
    ["Enter", ["Piped"]],
    ["j", ["Excused"]],
    ["k", ["Piped"]],
    ["Escape", []],
  ]) {
    await page.keyboard.press(key);
    await expectTexts(page, "dialog[open] h2").toEqual(title);
  }
  await expectTexts(page, ".step:focus .step-title").toEqual(["Piped"]);
  await page.keyboard.press("Enter");
  await expectCount(page, "dialog[open]").toBe(1);
  await page.goBack();
  await expectCount(page, "dialog").toBe(0);
});

test("a link to nothing opens the plain page", async (context) => {
  const page = await open(context, await examplePage(), { hash: "#edge=__proto__&class=%E0%A4%A,toString" });
  await expectCount(page, ".wires path").toBe(2);
  await expectCount(page, "dialog").toBe(0);
});

test.for(HOSTILE_TEXTS)("hostile text %# stays text", async (text, context) => {
  const html = await write("html", auditOf(hostileFiles(text)));
  expect(html).not.toMatch(ACTIVE);
  const page = await open(context, html);
  await page.locator(".step").first().click();
  await expectTexts(page, "dialog[open] h2").toEqual([expect.stringContaining(/[ -~]{6,}/.exec(text)[0].slice(-6))]);
  await expectCount(page, "script").toBe(2);
  await expectCount(page, "img, i, [onerror], a[href]:not([href^='#'])").toBe(0);
  expect(await page.title()).toMatch(/^What green CI proves in /);
});

test("its policy lets no other script run", async (context) => {
  const html = (await examplePage()).replace("</body>", "<script>document.title = 'ran'</script></body>");
  const page = await open(context, html);
  expect(await page.title()).not.toBe("ran");
  await expect.poll(() => page.troubles).toEqual([expect.stringContaining("Content Security Policy")]);
  page.troubles.length = 0;
});

test("nothing is wider than a phone", async (context) => {
  const page = await open(context, await write("html", auditOf(hostileFiles("long".repeat(60)))), PHONE);
  const widthOf = (selector) => page.locator(selector).evaluate((element) => element.scrollWidth);
  expect(await widthOf("html")).toBe(PHONE.viewport.width);
  await page.locator(".step").first().tap();
  expect(await widthOf(".verdict-body")).toBe(PHONE.viewport.width);
});

test("it follows the system's light or dark setting", async (context) => {
  const page = await open(context, await examplePage());
  const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await brightness()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await brightness()).toBeLessThan(50);
});

test("of 4,000 steps few are drawn, the faulty first, and any can be found", async (context) => {
  const steps = (index) =>
    ["echo a", "echo b", "echo c", `pytest part${index}/${index === 900 ? " | cat" : ""}`].map((run) => ({ run }));
  const jobs = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`job${index}`, job(steps(index))]));
  const page = await open(context, await write("html", auditOf({ [CI]: workflow(jobs) })));
  await expectTexts(page, ".job h4").toContain("job900");
  await expectCount(page, "*").toBeLessThan(1500);
  await page.getByRole("button", { name: "Show 50 more" }).click();
  await expectCount(page, ".job").toBe(62);
  await page.getByRole("searchbox").fill("part777/");
  await expectTexts(page, ".job h4").toEqual(["job777"]);
});

test("a repository without CI gets a page that says so", async (context) => {
  const page = await open(context, await write("html", auditOf({})));
  await expectTexts(page, ".lead").toEqual([expect.stringContaining("No CI found")]);
  await expectCount(page, "section").toBe(0);
});

test("a list of changes makes a page without an audit's report", async (context) => {
  const changes = Array.from({ length: 30 }, () => ({ ...noticeWith(HOSTILE_TEXTS[0]), direction: "weaker" }));
  const page = await open(context, diffHtml({ base: "0".repeat(40), head: null, changes, waived: 0 }));
  await expectTexts(page, "h2").toEqual(["Weaker"]);
  await page.getByRole("button", { name: "Show 20 more" }).click();
  await expectTexts(page, ".message").toEqual(changes.map(({ message }) => message));
});

test("a check that only some matrix legs lose is said to be so", async (context) => {
  const tolerant = {
    strategy: { matrix: { python: ["old", "new"] } },
    "continue-on-error": "${{ matrix.python == 'new' }}",
  };
  const page = await open(
    context,
    await write("html", auditOf({ [CI]: workflow({ a: job([{ run: "pytest" }], tolerant) }) })),
  );
  await expectTexts(page, ".check-wire > :last-child").toEqual(["lost on some legs", "gates"]);
});
