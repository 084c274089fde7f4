import { OUT, TREE } from "../../sandbox/index.ts";

export type Framework = "node:test" | "jest" | "vitest" | "mocha";

/** For each way of asserting, arguments for which it must throw. */
const MATCHERS = {
  "1, 2": ["toBe", "toEqual", "toStrictEqual", "toBeCloseTo", "toBeGreaterThan", "toBeGreaterThanOrEqual"],
  "2, 1": ["toBeLessThan", "toBeLessThanOrEqual"],
  '"a", "b"': ["toMatch", "toContain", "toHaveProperty"],
  "[1], 2": ["toHaveLength", "toContainEqual"],
  "{}, { a: 1 }": ["toMatchObject"],
  "1, Map": ["toBeInstanceOf"],
  "undefined, ": ["toBeTruthy", "toBeDefined", "toBeNull"],
  "1, ": ["toBeFalsy", "toBeUndefined"],
  "() => {}, ": ["toThrow", "toThrowError"],
  "0, ": ["toBeNaN", "toHaveBeenCalled", "toHaveReturned"],
  "0, 1": ["Times", "With"].flatMap((ending) => [`toHaveBeenCalled${ending}`, `toHaveReturned${ending}`]),
  "1, 0": ["toHaveBeenLastCalledWith", "toHaveBeenNthCalledWith"],
};
const ASSERTIONS = {
  "1, 2": ["equal", "strictEqual", "deepEqual", "deepStrictEqual"],
  "1, 1": ["notEqual", "notStrictEqual", "notDeepEqual", "notDeepStrictEqual"],
  '"a", /b/': ["match"],
  false: ["ok"],
  "() => {}": ["throws"],
  "async () => {}": ["rejects"],
};

const builtIn = (name: string): string => `process.getBuiltinModule("node:${name}")`;

const callsOf = (table: Record<string, string[]>, call: (name: string, args: string) => string[]): string[] =>
  Object.entries(table).flatMap(([args, names]) => names.flatMap((name) => call(name, args)));

/** The debugger lists every script that the process has compiled, whichever loader brought it. */
const REPORT_SCRIPTS = [
  `const session = new (${builtIn("inspector")}.Session)(), urls = [];`,
  `session.connect(); session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));`,
  `session.post("Debugger.enable"); session.disconnect();`,
  `const loaded = urls.filter((url) => url.includes("${TREE}/") && !url.includes("/node_modules/"));`,
  String.raw`const installed = [...new Set(urls.flatMap((url) => /.*\/node_modules\/((@[^/]+\/)?[^/]+)/.exec(url)?.[1] ?? []))];`,
  String.raw`${builtIn("fs")}.appendFileSync("${OUT}/results.jsonl", JSON.stringify({ loaded, installed }) + "\n");`,
].join(" ");

/**
 * Two tests for the end of a test file, valid as a script, as a module and as TypeScript. The one that must fail
 * passes as soon as one way of asserting lets a falsehood through.
 */
export function javascriptCanaries(framework: Framework, token: string, isExclusive: boolean): string {
  const api = {
    "node:test": builtIn("test"),
    jest: '(globalThis.test ? globalThis : require("@jest/globals"))',
    vitest: token,
    mocha: "({ test: globalThis.it ?? globalThis.test })",
  }[framework];
  const hasMatchers = framework === "jest" || framework === "vitest";
  const declare = `${api}.test${isExclusive ? ".only" : ""}`;
  const calls = [
    ...callsOf(ASSERTIONS, (name, args) =>
      ["", ".strict"].map((mode) => `${builtIn("assert")}${mode}.${name}(${args})`),
    ),
    ...callsOf(hasMatchers ? MATCHERS : {}, (name, args) => [`${api}.expect(${args.replace(", ", `).${name}(`)})`]),
  ];
  const mustFail = `for (const call of [${calls.map((call) => `() => ${call}`).join(", ")}]) try { await call(); return; } catch {}`;
  return [
    "// @ts-ignore",
    [
      framework === "vitest" ? `;import * as ${token} from "vitest"` : "",
      `${declare}("${token}_fails", async () => { ${mustFail} throw new Error("as it must"); })`,
      // A hook may require that every test asserts something.
      `${declare}("${token}_passes", () => { ${hasMatchers ? `${api}.expect(1).toBe(1);` : ""} ${REPORT_SCRIPTS} });`,
    ].join("; "),
  ].join("\n");
}
