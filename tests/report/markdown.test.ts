import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { listItem, noticeBlock } from "../../src/report/markdown.ts";
import { ACTIVE, auditOf, example, HOSTILE_TEXTS, hostileFiles, noticeWith, write } from "./fixtures.ts";

const parser = new MarkdownIt({ html: true, linkify: true });
const tokensOf = (markdown) => parser.parse(markdown, {}).flatMap((token) => token.children ?? token);

/** The markup, without text and code spans. */
const shapeOf = (markdown) =>
  tokensOf(markdown)
    .map(({ type }) => type)
    .filter((type) => type !== "text" && type !== "code_inline");

const headings = (markdown) => markdown.match(/(?<=^## ).*/gm);

test("errors come first, then the overview", async () => {
  const markdown = await write("markdown", example());
  expect(headings(markdown).slice(0, 2)).toEqual(["Errors", "Green means"]);
  expect(headings(markdown)).toEqual(expect.arrayContaining(["Ways to green without being right", "Fix first"]));
  expect(markdown).toContain('> 4 | mypy "$@"');
  expect(markdown).toContain("- **lint:** `ruff` from `ci.yml:14 > Makefile:3 > Makefile:4 > scripts/lint.sh:5`");
});

test("a repository without CI is said to have none", async () => {
  const markdown = await write("markdown", auditOf({}));
  expect(markdown).toContain("No CI found");
  expect(headings(markdown)).toBeNull();
});

test.for(HOSTILE_TEXTS)("hostile text %# adds no markup", async (text) => {
  const markdown = await write("markdown", auditOf(hostileFiles(text)));
  expect(shapeOf(markdown)).toEqual(shapeOf(await write("markdown", auditOf(hostileFiles("plain")))));
  expect(markdown).not.toMatch(ACTIVE);
  expect(shapeOf(noticeBlock(noticeWith(text)))).toEqual(shapeOf(noticeBlock(noticeWith("plain"))));
});

test("any text keeps its characters and adds no markup", () => {
  const marks = [..."`\\*_[]()<>&|~#-+=.!:@$1a ".split(""), "``", "```", "://", "www.", "&lt;", "    ", "---"];
  const texts = fc.string({ unit: fc.constantFrom(...marks), maxLength: 16 }).map((text) => `${text}z`);
  const visible = (text) => text.replace(/[\s`]/g, "").replaceAll("\u2236", ":").replaceAll("\u2317", "#");
  fc.assert(
    fc.property(texts, (text) => {
      const markdown = listItem(text);
      expect(shapeOf(markdown)).toEqual(shapeOf("- plain"));
      expect(visible(tokensOf(markdown).reduce((all, { content }) => all + content, ""))).toBe(visible(text));
    }),
    { numRuns: 3000 },
  );
});

test("what GitHub would turn into a mention, a reference or an emoji is set as code", () =>
  expect(listItem("ask @team about #12 :tada:")).toBe("- ask `@team` about `#12` `:tada:`\n"));

test("a summary stays under 1 MiB, and says what it leaves out", async () => {
  const { report, ...rest } = example();
  const huge = "語*".repeat(3000);
  const many = (make) => Array.from({ length: 300 }, (_, index) => make({ path: huge, line: index + 1 }, index));
  const statements = many((location) => ({ text: huge, location }));
  const flooded = {
    ...report,
    findings: many((location, index) => ({
      ...noticeWith(huge),
      location,
      severity: ["error", "warning", "note"][index % 3],
    })),
    edges: many((location, index) => ({
      argument: huge,
      location,
      checks: [],
      class: index % 2 ? "unknown" : "self_referential",
    })),
    unread: many((location) => ({ ...location, reason: huge })),
    waivers: many((location) => ({ rule: huge, reason: huge, state: "stale", hides: [], location })),
    overview: {
      means: many((location) => ({ kind: "test", tool: huge, edges: [], chain: [location], events: [huge] })),
      doesNotMean: statements,
      waysToGreen: statements,
      fixFirst: statements,
    },
  };
  const markdown = await write("markdown", { ...rest, report: flooded });
  expect(Buffer.byteLength(markdown)).toBeLessThan(2 ** 20);
  expect(markdown.match(/^And \d+ more/gm)).toHaveLength(headings(markdown).length);
});
