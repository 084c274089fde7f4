import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** Answers requests on loopback until the running test ends, and keeps them. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response, requests.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
