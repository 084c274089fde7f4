import { expect, test } from "vitest";
import { layOut } from "../../src/report/page/audit/layout.ts";

const ids = (boxes) => boxes.map(({ id }) => id).join("");

test.for([
  ["jobs that need nothing are loose", { a: "", b: "" }, [], "ab"],
  ["a job stands after all that it needs", { d: "ac", a: "", b: "", c: "b", e: "" }, ["ab", "c", "d"], "e"],
  ["a need that is not shown joins nothing", { a: "z" }, [], "a"],
  ["a ring shares a column", { a: "", b: "ac", c: "b" }, ["a", "bc"], ""],
])("%s", ([, jobs, columns, loose]) => {
  const layout = layOut(Object.entries(jobs).map(([id, needs]) => ({ id, needs: needs.split("") })));
  expect([layout.columns.map(ids), ids(layout.loose)]).toEqual([columns, loose]);
});
