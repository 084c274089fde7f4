import { join, posix } from "node:path";
import { listOf } from "../audit/wording.ts";
import { git } from "../repo/git.ts";
import { sha256 } from "../repo/hashes.ts";
import { openSandbox, type Sandbox, stage, TREE, withScratch } from "../sandbox/index.ts";
import { type TestCommand, unwrap } from "./command.ts";
import { gravest, inconclusive } from "./judgement/reason.ts";
import { equip } from "./equipment.ts";
import { changedSince, takeFreeze } from "./freeze.ts";
import { hashInstalled } from "./installed.ts";
import { readManifest } from "./manifest.ts";
import { protectedTrees } from "./protect.ts";
import { type Admission, RECORD_VERSION } from "./record/record.ts";
import { logPath, recordRow } from "./record/row.ts";
import { pendingOf, resolvedBy } from "./record/standing.ts";
import { runnerFor } from "./runners/index.ts";
import { USUAL_REPORTS } from "./runners/other.ts";
import { authorOfOracle, readSources, type Sources } from "./sources.ts";
import type { Row, Spec } from "./spec.ts";
import { runTrials, SIDES } from "./trial.ts";

export interface AdmitOptions {
  /** One that is open already. */
  readonly sandbox?: Sandbox;
  readonly signal?: AbortSignal;
  /** Is told of a step that takes long or uses the network. */
  readonly onProgress?: (text: string) => void;
}

/** An experiment whose inputs are frozen. */
export interface Experiment {
  readonly name: string;
  readonly inputs: string;
  run(): Promise<Admission>;
}

function commandOf(row: Row, { baseline, oracle, oracleFrom }: Sources, repo: string): TestCommand {
  const roots = [oracleFrom.folder ?? repo, repo].map((root) => `${root}/`);
  // A path into the user's checkout means that file of the tree.
  const inTree = (word: string): string =>
    roots.reduce((text, root) => (text.startsWith(root) ? `${TREE}/${text.slice(root.length)}` : text), word);
  const command = unwrap(row.command, {
    paths: [...new Set([...baseline.files.keys(), ...oracle.map(({ path }) => path)])],
    scriptOf: (folder, name) =>
      readManifest(baseline.files.get(posix.join(folder, "package.json")))
        ?.get("scripts", name)
        ?.text(),
  });
  const [program = "", ...args] = command.argv;
  return { ...command, argv: [program, ...args.map(inTree)], env: { ...command.env, ...row.variables } };
}

const authorsOf = (repo: string, commit: string | undefined): string[] =>
  commit === undefined
    ? []
    : [
        ...new Set(
          git(repo, ["log", "-1", "--no-show-signature", "--format=%an%n%ae%n%cn%n%ce", commit])
            .stdout.toString()
            .trim()
            .split("\n"),
        ),
      ];

/**
 * Reads both sides and the oracle, finds or makes the environment, and takes the hashes.
 * @throws InputError if something that the spec names is not there, or the machine has no sandbox.
 */
export async function setUp(
  spec: Spec,
  { signal, onProgress = () => {}, ...options }: AdmitOptions = {},
): Promise<Experiment> {
  const sources = readSources(spec);
  const sandbox = options.sandbox ?? (await openSandbox());
  const { oracle } = sources;
  const uses = spec.rows.map((row) => {
    const command = commandOf(row, sources, spec.repo);
    return { row, command, runner: runnerFor(command, oracle, spec.level) };
  });
  const junit = spec.junit?.map((path) => posix.join(path, ".")) ?? USUAL_REPORTS;
  const trees = protectedTrees(sources, uses, junit, spec.product);
  const equipment = await equip(spec, [...sources.baseline.files.values()], uses, sandbox, onProgress);
  const freeze = takeFreeze(sources, trees, equipment);
  const { file: _file, folder: _folder, repo: _repo, ...claims } = spec;
  const inputs = sha256(JSON.stringify([claims, freeze]));
  const name = spec.name ?? `fix-${(sources.repair.commit ?? freeze.repair.sha256).slice(0, 10)}`;
  // It depends on the repair's own content, so the repair cannot hold it.
  const token = `gw${inputs.slice(0, 12)}`;

  const run = (): Promise<Admission> =>
    withScratch(async (scratch) => {
      const folders = { baseline: join(scratch, "baseline"), repair: join(scratch, "repair") };
      for (const side of SIDES) stage(trees[side], folders[side]);
      const staged = SIDES.flatMap((side) => oracle.map(({ path }) => hashInstalled(join(folders[side], path))));
      const bench = {
        sandbox,
        spec,
        equipment,
        trees: folders,
        oracle: new Map(oracle.map(({ path, content }) => [path, content])),
        signal,
      };
      const { changed, setAside } = trees;
      const added = changed.filter((path) => !sources.baseline.files.has(path));
      const logs = new Map<string, string>();
      const rows = [];
      let confinement;
      for (const [index, { row, command, runner }] of uses.entries()) {
        onProgress(`${name}${uses.length > 1 ? `, ${row.name}` : ""}: ${spec.repeats} runs of each side`);
        const plan = runner.plan({
          command,
          oracle,
          baseline: trees.baseline,
          added,
          token,
          locate: equipment.locate,
          junit,
        });
        const trials = await runTrials(bench, row, command, plan, join(scratch, String(index)));
        const claim = {
          ...row,
          changed,
          setAside,
          oracle: oracle.map(({ path }) => path),
          tripwires: spec.tripwires ?? [],
          token: plan.hasCanaries ? token : undefined,
          skipsUnselected: plan.skipsUnselected === true,
        };
        rows.push(recordRow(row, index, runner.name, claim, trials));
        for (const side of SIDES)
          for (const [repeat, { log }] of trials[side].entries()) logs.set(logPath(index, side, repeat), log);
        confinement = trials.repair[0]?.confinement;
      }

      const moved = changedSince([...freeze.environment.installed, ...staged]);
      const reasons =
        moved.length > 0
          ? [inconclusive("changed", `${listOf(moved)} changed during the run`)]
          : rows.flatMap((row) =>
              row.reason
                ? { ...row.reason, text: uses.length > 1 ? `${row.name}: ${row.reason.text}` : row.reason.text }
                : [],
            );
      const { commit } = sources.repair;
      const oracleAuthor = authorOfOracle(sources);
      const facts = {
        schemaVersion: RECORD_VERSION,
        verdict: gravest(reasons.map(({ verdict }) => verdict)),
        level: spec.level,
        name,
        family: spec.family ?? name,
        material: spec.material,
        oracleAuthor,
        sameAuthor: oracleAuthor === "repair",
        repairAuthors: authorsOf(spec.repo, commit),
        reasons,
        changed,
        setAside,
        product: spec.product ?? [],
        rows,
        sandbox: confinement,
        freeze,
        provenance:
          spec.provenance && commit
            ? await (await import("../provenance/index.ts")).traceProvenance(spec.repo, commit, {})
            : undefined,
        inputs,
      } as const;
      return { record: { ...facts, resolved: resolvedBy(facts), pending: pendingOf(facts) }, logs };
    });
  return { name, inputs, run };
}

/** Says whether one protected test fails before a fix, for the stated reason, and passes after it. */
export const admit = async (spec: Spec, options: AdmitOptions = {}): Promise<Admission> =>
  (await setUp(spec, options)).run();
