import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { PROJECT } from "../support/cli.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";

const PADDING = 500_000;
const COUNT = 24;

function repository(n) {
  const steps = `${workflow(`a-program-of-its-own-${n}; make; pytest folder-of-its-own-${n}`)}      - { if: vars.A_NAME_OF_ITS_OWN_${n}, uses: an/action-of-its-own-${n}@v1 }`;
  const files = { [CI]: steps, Makefile: `a:\n\tanother-program-of-its-own-${n}` };
  return Object.entries(files).map(([path, text]) => [`${n}/${path}`, `${text}\n${"#".repeat(PADDING)}\n`]);
}

test("no repository's files are kept once it has been audited", (context) => {
  const root = scratch(context, Object.fromEntries(Array.from({ length: COUNT }, (_, n) => repository(n)).flat()));
  const script = `const { audit } = await import(${JSON.stringify(pathToFileURL(join(PROJECT, "dist", "index.js")))});
    const heapAfter = (n) => (audit(String(n)), gc(), process.memoryUsage().heapUsed);
    const first = heapAfter(0);
    for (let n = 1; n < ${COUNT - 1}; n++) audit(String(n));
    console.log(heapAfter(${COUNT - 1}) - first);`;
  const growth = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], { cwd: root });
  expect(Number(growth)).toBeLessThan((COUNT * PADDING) / 4);
});
