import { expect, test } from "vitest";
import { downloadText } from "../src/http.ts";
import { serve } from "./support/server.ts";

test("tries again after a fault that may pass", async () => {
  const { url } = await serve((_, response, nth) => response.writeHead(nth === 1 ? 503 : 200).end("text"));
  expect(await downloadText(url)).toBe("text");
});

test("asks once where the answer is final, and keeps credentials out of the message", async () => {
  const { url, requests } = await serve((_, response) => response.writeHead(404).end());
  await expect(downloadText(`${url.replace("//", "//me:secret@")}/a?key=1`)).rejects.toThrow(`${url}/a answered 404`);
  expect(await downloadText(url, { optional: [404] })).toBeUndefined();
  expect(requests).toHaveLength(2);
});

test("gives up on a server that stalls, before its answer or in it", async () => {
  const { url, requests } = await serve((_, response, nth) => nth > 1 && response.write("half"));
  await expect(downloadText(url, { silenceMs: 400 })).rejects.toThrow("could not be reached: timed out");
  expect(requests.length).toBeLessThanOrEqual(3);
});

test("reads no other kind of address", async () => {
  await expect(downloadText("data:,text")).rejects.toThrow("not an http or https one");
});
