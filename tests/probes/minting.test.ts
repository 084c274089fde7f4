import { expect, test } from "vitest";
import { auditWithProbes, judge } from "../../src/index.ts";
import { Inquiry } from "../../src/judge/inquiry.ts";
import { draftProbes, writeProbes } from "../../src/probes/mint.ts";
import { openTree } from "../../src/repo/open.ts";
import { freshHome, modelSaying } from "../judge/support.ts";
import { CI, scratch, workflow } from "../support/scratch.ts";

async function minted(context, text, fields = {}) {
  freshHome(context);
  const root = scratch(context, { [CI]: text, "src/a.py": "", "check.pl": "die unless run();\n" });
  await judge(root, { url: (await modelSaying(fields)).url, model: "mock" });
  const inquiry = new Inquiry(openTree(root), {});
  return draftProbes(inquiry, new Set(inquiry.audit.report.edges), "first");
}

const using = (inputs) => workflow("x").replace("run: x", `uses: acme/scan@v2\n        with: { ${inputs} }`);
const twoLines = workflow("|\n          acme-setup\n          acme lint");

test.for([
  {
    judged: workflow("pip install acme; acme lint --strict src"),
    same: workflow("acme lint --strict lib/ app.py"),
    others: ["acme lint", "acme lint --strict --exit-zero", "acme deploy --strict"].map((run) => workflow(run)),
  },
  { judged: workflow("widget ."), same: workflow("widget lib/"), others: [workflow("widget src")] },
  {
    judged: workflow('acme scan --since=${{ github.sha }} --label "two words"'),
    same: workflow("acme scan --since=${{ vars.BASE }} --label 'two words'"),
    others: [workflow("acme scan --since=never --label 'two words'")],
  },
  {
    judged: using('mode: strict, path: src, token: "${{ secrets.A }}"'),
    same: using('token: "${{ secrets.B }}", mode: strict, path: lib/'),
    others: [using('mode: warn, path: src, token: "${{ secrets.A }}"')],
  },
  {
    judged: twoLines,
    fields: { evidence: [{ path: CI, line: 8 }] },
    same: workflow("acme lint"),
    others: [workflow("acme-setup")],
  },
  { judged: twoLines, fields: { class: "not_a_check", kind: "provision" }, same: workflow("acme-setup"), others: [] },
  {
    judged: workflow("acme review"),
    fields: { class: "self_referential", kind: "review" },
    same: workflow("acme review"),
    others: [],
  },
])(
  "a minted probe decides the same call and abstains on others: %#",
  async ({ judged, fields, same, others }, context) => {
    const minting = await minted(context, judged, fields);
    expect(minting.skipped).toEqual([]);
    writeProbes(minting);
    const classOf = async (text) =>
      (await auditWithProbes(scratch(context, { [CI]: text, "src/a.py": "" }))).edges[0].class;
    expect(await classOf(same)).toBe(fields?.class ?? "anchored");
    for (const other of others) expect(await classOf(other)).toBe("unknown");
  },
);

test.for([
  [twoLines, {}, "does not single out one of"],
  [workflow("acme lint"), { confidence: 0.5 }, "confidence is under 0.6"],
  [workflow("acme lint"), { class: "unknown" }, "cannot tell"],
  [workflow("acme lint || true"), { class: "not_a_check" }, "a failure is lost here"],
  [workflow("perl check.pl"), {}, "needs an outside program or action"],
  [workflow("fennel check.fnl"), {}, "no script to run"],
  [workflow("acme run --quiet check.pl"), {}, "no script to run"],
  [workflow("./generated.sh"), {}, "needs an outside program or action"],
  [workflow("acme lint --token plum-pudding"), {}, "no secret"],
  [
    `${workflow("acme ${{ matrix.task }}")}    strategy: { matrix: { task: [lint, upload] } }\n`,
    {},
    "differs from one run to another",
  ],
])("a verdict that says too little gives no probe: %#", async ([text, fields, reason], context) => {
  expect(await minted(context, text, fields)).toEqual({
    minted: [],
    skipped: [expect.objectContaining({ reason: expect.stringContaining(reason) })],
  });
});
