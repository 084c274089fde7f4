import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { PROJECT } from "../support/cli.ts";
import { commitAll, git } from "../support/git.ts";
import { writeFiles } from "../support/real-run.ts";
import { host } from "./support/hosted.ts";
import { ADD, FIX, fingerprint, GREET, project, statesOf } from "./support/project.ts";

const FIX_EITHER = `if [ $GROUNDWIRE_FINDING = add ]; then ${FIX}; else echo 'echo Hello' > src/greet.sh; fi`;
const JSON_FLAGS = ["--format", "json"];

/** Starts a run whose agent waits, and gives its process once the agent has been started. */
async function startWaiting({ repo, env, listing }) {
  const flags = ["--repo", repo, "--local", ...listing([ADD]), "--agent-command", "sleep 600", "--check", "true"];
  const child = spawn(process.execPath, [join(PROJECT, "dist/groundwire.cjs"), "improve", "run", ...flags], { env });
  await new Promise((resolve) =>
    child.stderr.on("data", (text) => String(text).includes("attempt 1") && resolve(text)),
  );
  return child;
}

test("a scan proves its findings at the default branch's tip, and starts nothing", async (context) => {
  const { repo, base, improve, listing } = project(context);
  git(repo, "checkout", "-b", "feature");
  writeFiles(repo, { "src/add.sh": "echo 5\n", "groundwire.toml": "[improve]\nmax-findings = 0\n" });
  commitAll(repo);
  const before = fingerprint(repo);
  const findings = [
    { ...ADD, evidence: [{ path: "./src/add.sh", quote: "echo  $(($1 -\n$2))" }] },
    { ...GREET, id: "misquoted", evidence: [{ path: "src/greet.sh", quote: "Goodbye" }] },
    { ...GREET, id: "sound", reproduce: "true" },
    { ...GREET, id: "unrunnable", reproduce: "no-such-runner x" },
  ];
  const scanned = await improve("scan", "--local", ...listing(findings));
  expect(scanned).toMatchObject({ status: 0, commit: base, findings: [{ id: "add" }], tasks: [] });
  expect(scanned.rejected.map(({ reason }) => reason)).toEqual([
    "src/greet.sh does not say what it quotes",
    "it does not reproduce: `true` exits 0",
    "its reproducer needs no-such-runner, which is not there",
  ]);
  expect(fingerprint(repo)).toBe(before);
});

test("a ready fix holds its slot until it is taken or cancelled, and can be reviewed later", async (context) => {
  const { repo, improve, run } = project(context);
  const first = await run([ADD, GREET], FIX_EITHER);
  expect(first.tasks.map(({ gates }) => gates.at(-1))).toMatchObject([{ gate: "review", result: "not_run" }, {}]);
  expect((await improve("status")).stdout).toMatch(
    /ready\[add-1\] Add the operands\n[^]*take it +git am [^]*2 slots held: add-1, greet-2\./,
  );
  git(repo, "am", first.tasks[0].patch);
  const second = await run([ADD, GREET], "false", "--review-command", "grep -q '+echo Hello'");
  expect([second.status, statesOf(second), second.slots]).toEqual([
    0,
    { add: "merged", greet: "ready" },
    [{ task: "greet-2" }],
  ]);
  expect(second.tasks[1]).toMatchObject({
    commit: first.tasks[1].commit,
    gates: expect.arrayContaining([expect.objectContaining({ gate: "review", result: "passed" })]),
  });
  expect((await improve("cancel", "greet")).status).toBe(0);
  expect((await improve("status", ...JSON_FLAGS)).slots).toEqual([]);
});

test("twelve processes that race dispatch five findings, each once", async (context) => {
  const { improve, listing } = project(context);
  const findings = "abcdefg".split("").map((id) => ({ ...ADD, id, paths: [id], reproduce: `test -e ${id}` }));
  const flags = ["--local", ...listing(findings), "--agent-command", "touch $GROUNDWIRE_FINDING", "--check", "true"];
  const runs = await Promise.all(Array.from({ length: 12 }, () => improve("run", ...flags)));
  expect(runs.map(({ status }) => status)).toEqual(Array(12).fill(0));
  expect(runs.flatMap(({ stderr }) => stderr.match(/\S+(?=: attempt)/g) ?? []).sort()).toEqual([
    "a-1",
    "b-2",
    "c-3",
    "d-4",
    "e-5",
  ]);
});

test("a paused run keeps its task, and a killed run's is taken up by the next", async (context) => {
  const made = project(context);
  const child = await startWaiting(made);
  context.onTestFinished(() => void child.kill("SIGKILL"));
  child.kill("SIGSTOP");
  const held = await made.run([ADD], FIX);
  expect(held.tasks).toMatchObject([{ state: "working", holder: expect.stringContaining(`process ${child.pid} `) }]);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect((await made.run([ADD], FIX)).tasks).toMatchObject([{ id: "add-1", state: "ready" }]);
});

test("to cancel a task stops its agent", async (context) => {
  const made = project(context);
  const child = await startWaiting(made);
  context.onTestFinished(() => void child.kill("SIGKILL"));
  await made.improve("cancel", "add-1");
  await vi.waitFor(() => expect(child.exitCode).toBe(0), { timeout: 60_000 });
  expect(statesOf(await made.improve("status", ...JSON_FLAGS))).toEqual({ add: "cancelled" });
});

test("state that is corrupt, newer or missing stops the run", async (context) => {
  const { run, improve } = project(context);
  const [{ mirror }] = (await run([ADD], FIX)).tasks;
  const folder = join(dirname(mirror), "tasks");
  const latest = join(folder, `${readdirSync(folder).length}.json`);
  const text = readFileSync(latest, "utf8");
  for (const [spoil, message] of [
    [() => rmSync(mirror, { recursive: true }), /the mirror lacks \w+, the work of task add-1/],
    [() => writeFileSync(join(folder, "999.json"), text.slice(0, 80)), /999.json is corrupt/],
    [() => writeFileSync(join(folder, "999.json"), text.replace('"ready"', '"resting"')), /is corrupt/],
    [() => writeFileSync(join(folder, "999.json"), text.replace('"version": 1', '"version": 2')), /format version 2/],
    [() => rmSync(folder, { recursive: true }), /is missing/],
  ]) {
    spoil();
    expect(await run([GREET], FIX_EITHER)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  }
  expect((await improve("status")).status).toBe(2);
});

test("a private finding appears only in `status --private`, and its fix on no branch", async (context) => {
  const { improve, run, env } = project(context);
  const suspect = { ...ADD, id: "zz-id", title: "zz title", security: true };
  const outputs = [await run([suspect], FIX)];
  expect((await improve("authorize", "zz-id")).stderr).toMatch(/--work, --disclose or both/);
  expect((await improve("authorize", "zz-id", "--work")).status).toBe(0);
  outputs.push(await run([suspect], FIX), await improve("status"));
  expect(outputs.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain("zz");
  const [{ authorized, task }] = (await improve("status", "--private", ...JSON_FLAGS)).private;
  expect([authorized, task.state, task.branch, existsSync(task.patch)]).toEqual([["work"], "ready", undefined, true]);
  expect(git(task.mirror, "branch")).toBe("");
  expect(() => git(join(task.mirror, "../../mirror.git"), "cat-file", "-t", task.commit)).toThrow(
    /could not get object/,
  );

  await improve("authorize", "zz-id", "--disclose");
  expect((await run([], "false")).tasks).toMatchObject([{ finding: "zz-id", state: "ready", commit: task.commit }]);
  env.GITHUB_ACTIONS = "true";
  expect((await improve("status", "--private")).stderr).toMatch(/closed on a CI runner/);
});

test("on a forge, work starts from its protected branch and follows a review to the handoff", async (context) => {
  const made = project(context, {}, 'attempts = 1\nreviewers = ["@acme/core"]');
  const { github, bare, notices } = await host(made);
  writeFiles(made.repo, { "groundwire.toml": "[improve]\nlabel = 'unpushed'\n" });
  commitAll(made.repo);
  const agent = `if grep -q 'Say why'; then echo '# Sums' >> src/add.sh; else ${FIX}; fi`;
  const flags = [...made.listing([ADD]), "--agent-command", agent, "--check", "true", "--publish"];
  const publish = () => made.improve("run", ...flags, "--review-command", "true");

  github.isProtected = false;
  expect((await publish()).stderr).toMatch(/main is not protected/);
  github.isProtected = true;
  expect(await made.improve("run", ...flags)).toMatchObject({
    status: 3,
    commit: made.base,
    tasks: [{ state: "ready" }],
  });
  await publish();
  const [pull] = github.pulls;
  const thread = github.comment(pull, "src/add.sh", "Say why.");
  const [{ commit }] = (await publish()).tasks;
  expect(git(bare, "log", "--format=%s", `main..${pull.head}`)).toBe(
    "fix: answer the feedback on this pull request\nfix: add the operands",
  );
  expect(thread).toMatchObject({ isResolved: true, comments: [{}, { head: commit }] });
  github.checkRuns.set(commit, [{ name: "test", conclusion: "success" }]);
  await publish();
  expect([pull.labels, pull.reviewers, notices]).toEqual([
    ["groundwire"],
    ["acme/core"],
    [{ text: expect.stringContaining("/pull/1") }],
  ]);
  await made.improve("cancel", "add");
  expect(await made.improve("status", ...JSON_FLAGS)).toMatchObject({
    slots: [{ task: "add-1", pull: 1 }],
    tasks: [{ state: "cancelled" }],
  });
});

test("misuse gets one clear message, and leaves no state", async (context) => {
  const { root, env, improve } = project(context);
  writeFiles(root, { "broken.json": "[\n{", "object.json": "{}" });
  env.GH_TOKEN = env.ALIAS = "made-up-forge-token";
  const cases = [
    [["run"], /has no origin on GitHub; --local/],
    [["run", "--local", "--publish"], /--publish needs a forge/],
    [["run", "--local", "--findings", "object.json"], /give --agent or --agent-command/],
    [["scan", "--local", "--findings", "object.json"], /holds no list of findings/],
    [["scan", "--local", "--findings", "broken.json"], /broken.json:2: not valid JSON/],
    [["scan", "--local", "--agent-env", "ALIAS"], /ALIAS holds the forge's credential/],
    [["cancel", "nothing"], /there is no task "nothing"/],
  ];
  for (const [args, message] of cases)
    expect(await improve(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(env.XDG_STATE_HOME)).toBe(false);
});
