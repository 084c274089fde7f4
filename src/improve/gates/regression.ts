import { admit, type AdmissionRecord, proposeSpec, SPEC_VERSION, specFrom, tryOut } from "../../admit/index.ts";
import { code, listOf } from "../../audit/wording.ts";
import { InputError } from "../../repo/errors.ts";
import { listBlobs } from "../../repo/git.ts";
import { maskSecrets } from "../../secrets.ts";
import { isTestPath } from "../paths.ts";
import { reproducerOf } from "./proof.ts";
import { failed, notRun, passed, type Subject, type Verdict } from "./subject.ts";

/** The runners whose results `admit` reads, and can tell from an early exit. */
const TEST_RUNNER = /\b(pytest|unittest|jest|vitest|node (-\S+ )*--test|(go|cargo|npm|pnpm|yarn) test)\b/;

/** `admit`'s record on the tests that the change adds or edits, or else on those that the reproducer runs. */
async function admission(subject: Subject, reproducer: string | undefined): Promise<AdmissionRecord> {
  const { before, after, mirror, runner, signal } = subject;
  const { sandbox, environment, seconds } = runner.settings;
  const options = { sandbox, signal };
  const sides = { repo: mirror.folder, baseline: before.commit, repair: after.commit };
  const change = {
    ...sides,
    env: (await environment())?.folder,
    prepare: false,
    allowRefused: true,
    limits: { seconds },
  };
  if (reproducer !== undefined) {
    const paths = listBlobs(mirror.folder, before.commit).map(({ path }) => path);
    const oracle = { from: before.commit, paths: paths.filter(isTestPath) };
    return tryOut({ ...change, version: SPEC_VERSION, oracle, command: ["sh", "-c", reproducer] }, options);
  }
  const { spec, record } = await proposeSpec(change, options);
  // The proposal leaves out the tests in the same files that this repair is not about.
  return record.verdict === "admitted" || !spec.expect ? record : (await admit(specFrom(spec), options)).record;
}

/** Undefined where there is no test for `admit`. Without a reproducer, a test is the only proof. */
export async function regressionGate(subject: Subject): Promise<Verdict | undefined> {
  const { finding, changes, runner } = subject;
  const reproducer = reproducerOf(finding)?.line;
  const isRequired = reproducer === undefined && !finding.audit?.length;
  const hasOwnTest = changes.some(({ path }) => isTestPath(path));
  if (!hasOwnTest && !TEST_RUNNER.test(reproducer ?? ""))
    return isRequired ? failed("it adds no test, and the finding has no reproducer") : undefined;
  const record = await admission(subject, hasOwnTest ? undefined : reproducer).catch((error: unknown) => {
    if (error instanceof InputError) return error.message;
    throw error;
  });
  if (typeof record === "object" && record.verdict === "admitted") {
    const mended = record.rows.flatMap(({ tests }) => tests).filter(({ baseline }) => baseline === "failed");
    const author = hasOwnTest ? ", which has the same author as the repair" : "";
    return passed(`\`groundwire admit\` admits it on ${listOf(mended.map(({ id }) => code(id)))}${author}`);
  }
  const why = maskSecrets(
    typeof record === "object" ? (record.reasons[0]?.text ?? "") : record,
    runner.settings.secrets,
  );
  // `admit` runs without the repair's changes to test settings, which may be the repair.
  const isWhole = typeof record === "object" && record.setAside.length === 0;
  if (isWhole && record.reasons[0]?.side === "repair") return failed("`groundwire admit` rejects it", why);
  return isRequired
    ? failed("its test does not prove it", why)
    : { ...notRun("`groundwire admit` adds no proof"), output: why };
}
