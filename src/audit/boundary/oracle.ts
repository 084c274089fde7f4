import { orUndefined, type Repo } from "../../repo/repo.ts";
import type { Location } from "../../repo/source.ts";
import { childPath } from "../../repo/tree.ts";
import { findLine, plainLocation } from "../locations.ts";
import type { Oracle } from "../report.ts";
import type { Sighting } from "../sightings.ts";
import type { Profile } from "./profile.ts";

const GENERATED = /\b(file|code) (is |was )?(auto-?)?generated (from|by)\b|@generated|\bauto-?generated\b|DO NOT EDIT/i;
const HEADER_LENGTH = 400;
const SPEC_MOCK = /\b(prism|steady)\b.*\b(mock|openapi|--host)|scripts\/mock\b/i;

const TEST_FOLDERS = ["tests", "test", "spec"];
/** The files that are looked at in a test folder and in each folder directly below it. */
const SAMPLED_FILES = 2;
const SAMPLED_FOLDERS = 4;

/** A test that says it was generated, from a sample of the usual test folders. */
function generatedTest(repo: Repo, folder: string): Location | undefined {
  const entries = (path: string): string[] =>
    (orUndefined(() => repo.tree.list(path)) ?? []).map((name) => childPath(path, name));
  for (const root of TEST_FOLDERS.map((name) => childPath(folder, name))) {
    const below = entries(root)
      .filter((path) => !/\.\w+$|fixture|data|snapshot|golden/.test(path.slice(root.length)))
      .slice(0, SAMPLED_FOLDERS);
    for (const each of [...below, root]) {
      for (const path of entries(each)
        .filter((file) => /(test|spec)[^/]*\.\w+$/.test(file.slice(each.length)))
        .slice(0, SAMPLED_FILES)) {
        const source = orUndefined(() => repo.source(path));
        const offset = source?.text.slice(0, HEADER_LENGTH).search(GENERATED) ?? -1;
        if (offset >= 0) return source?.locate(offset);
      }
    }
  }
  return undefined;
}

function testOracle(repo: Repo, { check }: Sighting, { folder }: Profile): Oracle {
  const generated = repo.remember(generatedTest, folder, () => generatedTest(repo, folder));
  const [mock] = check.chain
    .slice(1)
    .flatMap(({ path }) => repo.remember(SPEC_MOCK, path, () => findLine(repo, path, SPEC_MOCK)) ?? []);
  if (generated && mock) {
    return {
      source: "generated",
      detail: "its tests are generated from the same spec as the code and as the mock that they call",
      evidence: [generated, mock],
    };
  }
  if (generated)
    return {
      source: "generated",
      detail: "some of its tests are generated, by what also generates the code",
      evidence: [generated],
    };
  if (mock)
    return {
      source: "generated",
      detail: "its tests call a mock that is built from the same spec as the code",
      evidence: [mock],
    };
  return { source: "same_authors", detail: "the tests are written by the code's own authors", evidence: [] };
}

/** Events for which the pipeline, and by default the scripts, come from the default branch. */
export const FROM_DEFAULT_BRANCH = new Set(["pull_request_target", "workflow_run"]);

export function oracleOf(repo: Repo, sighting: Sighting, profile: Profile): Oracle {
  const { basis, kind, argv, restoredAt } = sighting.check;
  const plain = (source: Oracle["source"], detail: string): Oracle => ({ source, detail, evidence: [] });
  if (basis === "model") return plain("model", "a language model decides what is right");
  if (basis === "rerecorded") return plain("generated", "the expected values are written by the code under test");
  if (restoredAt)
    return {
      source: "base_branch",
      detail: "the judge is restored from another revision, which the change cannot edit",
      evidence: [plainLocation(restoredAt)],
    };
  if (sighting.seen.every(({ run }) => FROM_DEFAULT_BRANCH.has(run.trigger.event)))
    return plain("base_branch", "the judge is the default branch's copy, which the change cannot edit");
  if (kind === "test") return testOracle(repo, sighting, profile);
  if (kind === "compatibility") return plain("base_branch", "it is compared with an earlier version");
  if (kind === "security" || argv.some((arg) => /^https?:\/\/(?!localhost|127\.)/.test(arg)))
    return plain("outside_party", "the expected result comes from outside the repository");
  if (basis === "tool" && kind !== "coverage" && kind !== "drift")
    return plain("tool_rules", "the tool's own rules, as configured");
  return plain("same_authors", "the expected result is written by the code's own authors");
}
