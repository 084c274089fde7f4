import { XMLParser, XMLValidator } from "fast-xml-parser";
import type { Observation, TestResult } from "./result.ts";
import { failureFromText } from "./text-frames.ts";

/** An element as the parser gives it in order: its name holds its children, and `:@` its attributes. */
interface Element {
  readonly ":@"?: Readonly<Record<string, string>>;
  readonly "#text"?: string;
}

const childrenOf = (element: Element, tag: string): Element[] | undefined =>
  (element as Record<string, Element[] | undefined>)[tag];

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  parseTagValue: false,
  htmlEntities: true,
});

const casesIn = (elements: readonly Element[]): Element[] =>
  elements.flatMap((element) =>
    childrenOf(element, "testcase")
      ? [element]
      : casesIn(childrenOf(element, "testsuites") ?? childrenOf(element, "testsuite") ?? []),
  );

/** Surefire reports a test that passed on a second try with `flakyFailure` or `flakyError`. */
const FAILURES = ["failure", "error", "flakyFailure", "flakyError"];

function resultOf(testcase: Element): TestResult {
  const { name = "", classname = "", status } = testcase[":@"] ?? {};
  const children = childrenOf(testcase, "testcase") ?? [];
  const named = {
    id: classname ? `${classname}::${name}` : name,
    aliases: [name, ...[".", "#", " "].map((separator) => classname + separator + name)],
    inOracle: true,
  };
  for (const child of children) {
    const body = FAILURES.map((tag) => childrenOf(child, tag)).find(Boolean);
    if (!body) continue;
    const { message = "", type } = child[":@"] ?? {};
    const text = body.map((part) => part["#text"] ?? "");
    const { frames } = failureFromText(text.join(""));
    // The body often quotes the whole test, so it is the message only where there is no other.
    const failure = {
      ...failureFromText(message || text.join(""), message.startsWith("failed on ") ? "setup" : "test"),
      frames,
      ...(type && { exception: type }),
    };
    return { ...named, status: "failed", failure };
  }
  const isSkipped =
    children.some((child) => childrenOf(child, "skipped")) || /^(skip|notrun|disabled)/.test(status ?? "");
  return { ...named, status: isSkipped ? "skipped" : "passed" };
}

export function readJunit(reports: ReadonlyMap<string, Buffer>): Observation {
  const tests: TestResult[] = [];
  const problems: string[] = [];
  for (const [path, content] of reports) {
    const xml = new TextDecoder().decode(content);
    const validity = XMLValidator.validate(xml);
    if (validity === true) tests.push(...casesIn(parser.parse(xml) as Element[]).map(resultOf));
    else problems.push(`${path} is not valid XML: ${validity.err.msg}`);
  }
  return { tests, problems };
}
