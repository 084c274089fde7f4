import { expect, test } from "vitest";
import { parseShard, takeShard } from "../src/shard.ts";

test("the shards of a list hold each item once", () => {
  const items = "abcdefg".split("");
  const parts = ["1/3", "2/3", "3/3"].map((text) => takeShard(items, parseShard(text)).join(""));
  expect(parts).toEqual(["adg", "be", "cf"]);
  expect(takeShard(items, undefined)).toEqual(items);
});

test.for(["0/3", "4/3", "1/0", "1", "1/2/3", "-1/2", "1.5/2", "a/b", ""])("refuses the shard %j", (text) => {
  expect(() => parseShard(text)).toThrow(`--shard takes I/N with I from 1 to N, such as 2/5, not "${text}"`);
});
