import { expect, test } from "vitest";
import { findSecrets, maskSecrets } from "../../src/secrets.ts";

// Put together here, so that no scanner takes this file for a leak.
const made = (prefix, length) => prefix + "a1B2".repeat(30).slice(0, length);
const KEY = ["-----BEGIN RSA", "PRIVATE KEY-----\nMIIEow\nIBAAKC\n-----END RSA", "PRIVATE KEY-----"].join(" ");

test.each([
  made("ghp_", 36),
  made("github_pat_", 60),
  made("glpat-", 20),
  made("AKIA", 16).toUpperCase(),
  made("AIza", 35),
  made("sk-ant-api03-", 80),
  made("xoxb-", 30),
  made("sk_live_", 24),
  made("npm_", 36),
  `${made("eyJ", 20)}.${made("eyJ", 20)}.${made("", 20)}`,
])("a token is known by its form: %#", (token) => {
  expect(maskSecrets(`send ${token} now`)).toBe("send [masked] now");
  expect(findSecrets(`TOKEN=${token}`)).toMatchObject([{ start: 6, certain: true }]);
});

test.each([
  ["DB_PASSWORD: hunter22", "DB_PASSWORD: [masked]"],
  ["export API_KEY='two words' && go", "export API_KEY='[masked]' && go"],
  ['{"clientSecret": "hunter22"}', '{"clientSecret": "[masked]"}'],
  ['env["DEPLOY_TOKEN"] = "hunter22"', 'env["DEPLOY_TOKEN"] = "[masked]"'],
  ["tool --api-token hunter22 --strict", "tool --api-token [masked] --strict"],
  ["tool --password=hunter22", "tool --password=[masked]"],
  ["psql postgres://app:hunter@22@db/app", "psql postgres://app:[masked]@db/app"],
  ["curl -H 'Authorization: Bearer hunter22' x", "curl -H 'Authorization: Bearer [masked]' x"],
  ["curl -u me:hunter22 x", "curl -u me:[masked] x"],
  ["docker login -u me -p hunter22", "docker login -u me -p [masked]"],
])("a secret is known by its place: %s", (text, masked) => {
  expect(maskSecrets(text)).toBe(masked);
  expect(findSecrets(text)).toMatchObject([{ certain: false }]);
});

test.each([
  "token: ${{ secrets.GITHUB_TOKEN }}",
  'tool --token "$TOKEN"',
  "id-token: write",
  "persist-credentials: false",
  "docker login --password-stdin registry",
  "uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683",
  "run: task-runner-with-a-long-name-2 --bypass checks",
  "# Basic validation",
  "password:\n  required",
])("ordinary text is left: %s", (text) => expect(maskSecrets(text)).toBe(text));

test("lines keep their numbers, and a key that is cut off is still hidden", () => {
  expect(maskSecrets(`a\n${KEY}\nb`)).toBe("a\n[masked]\n[masked]\n[masked]\n[masked]\nb");
  expect(maskSecrets(KEY.slice(0, 40))).not.toContain("MIIE");
});

test("known values are hidden whatever their form", () => {
  expect(maskSecrets("said plum, then plum", ["plum", ""])).toBe("said [masked], then [masked]");
});

test("a secret is found beyond a word of many megabytes, and across the edge of a window", () => {
  const token = made("ghp_", 36);
  const text = `${" ".repeat(512 * 1024 - 10)}${token} token="${"a".repeat(7_000_000)} ${token}`;
  expect(findSecrets(text).map(({ start, end }) => text.slice(start, end))).toEqual([token, token]);
});
