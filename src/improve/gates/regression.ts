import { admit, proposeSpec, specFrom } from "../../admit/index.ts";
import { code, listOf } from "../../audit/wording.ts";
import { InputError } from "../../repo/errors.ts";
import { maskSecrets } from "../../secrets.ts";
import { isTestPath } from "../paths.ts";
import { reproducerOf } from "./proof.ts";
import { failed, notRun, passed, type Subject, type Verdict } from "./subject.ts";

/** What counts against the repair itself, and not merely against its test as a proof. */
const AGAINST_REPAIR = /^(the|on the|every test of the) repair\b(?! changes nothing)/;

/** Puts the tests that the change adds or edits through `admit`. Without a reproducer, they are its only proof. */
export async function regressionGate(subject: Subject): Promise<Verdict | undefined> {
  const { finding, changes, before, after, mirror, runner, signal } = subject;
  const isRequired = !reproducerOf(finding) && !finding.audit?.length;
  if (!changes.some(({ path }) => isTestPath(path)))
    return isRequired ? failed("it adds no test, and the finding has no reproducer") : undefined;
  const unproved = (why = "no test fails before and passes after"): Verdict => {
    const output = maskSecrets(why, runner.settings.secrets);
    if (AGAINST_REPAIR.test(why)) return failed("`groundwire admit` rejects it", output);
    return isRequired ? failed("its test does not prove it", output) : { ...notRun("its test adds no proof"), output };
  };
  const { sandbox, environment, seconds } = runner.settings;
  const sides = { repo: mirror.folder, baseline: before.commit, repair: after.commit };
  const change = {
    ...sides,
    env: (await environment())?.folder,
    prepare: false,
    allowRefused: true,
    limits: { seconds },
  };
  try {
    const { spec, gap } = await proposeSpec(change, { sandbox, signal });
    if (!spec.expect) return unproved(gap);
    const { record } = await admit(specFrom({ ...spec, repeats: 2 }), { sandbox, signal });
    if (record.verdict !== "admitted") return unproved(record.reasons[0]?.text);
    const tests = listOf((spec.tests ?? []).map(code));
    return passed(`\`groundwire admit\` admits it on ${tests}, which has the same author as the repair`);
  } catch (error) {
    if (error instanceof InputError) return unproved(error.message);
    throw error;
  }
}
