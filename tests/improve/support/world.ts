import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ForgeError, GitHub } from "../../../src/forge/client.ts";
import { Pulls } from "../../../src/forge/pulls.ts";
import { Reviews } from "../../../src/forge/reviews.ts";
import { readCandidates } from "../../../src/improve/finding.ts";
import { readPolicy } from "../../../src/improve/policy.ts";
import { run } from "../../../src/improve/run.ts";
import { LEDGER, Ledger } from "../../../src/improve/state/ledger.ts";
import { Snapshots } from "../../../src/improve/state/snapshots.ts";
import { VAULT, Vault } from "../../../src/improve/state/vault.ts";
import { InputError } from "../../../src/repo/errors.ts";
import { MemoryTree } from "../../../src/repo/memory-tree.ts";
import { Repo } from "../../../src/repo/repo.ts";
import { StandIn, TOKEN } from "./github.ts";

/*
 * Runs with the real rules, state files and GitHub client, in one process. Git, the agent and the gates are tables,
 * time stands still, and a seed decides which run moves next.
 */

const PIN = "a".repeat(40);
const REPOSITORY = { id: 7, owner: "acme", name: "widget", defaultBranch: "main" };

export const finding = (id, more = {}) => ({
  id,
  title: `Repair ${id}`,
  severity: "high",
  confidence: "high",
  paths: [`src/${id}.js`],
  reproduce: "false",
  ...more,
});

export function randomFrom(seed) {
  let drawn = 0;
  return () => createHash("sha256").update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

class Killed extends Error {}

export class World {
  findings = [];
  policy;
  /** The forge's branches, and every commit's finding and paths. */
  branches = new Map();
  commits = new Map();
  notices = [];
  briefs = [];
  /** The findings that have had a fix which passed the gates. */
  finished = new Set();
  sleeps = [];
  scanning = new Set();
  github = new StandIn("https://api.example", {
    head: (branch) => this.branches.get(branch),
    files: (branch) => (this.commits.get(this.branches.get(branch))?.paths ?? []).map((path) => ({ path })),
  });
  /** Each is given the effect of a request, a push or a notice, and may spoil it. */
  onRequest = (perform, _request) => perform();
  onPush = (perform) => perform();
  onNotice = (perform) => perform();
  /** What the agent does instead of its work, and the gates instead of passing. */
  onAttempt = (_task) => undefined;
  onJudge = (_task) => undefined;
  afterStep = () => {};
  random;
  private readonly dead = new Set();
  private readonly waiting = [];
  private runs = 0;

  /** In memory where that can be, since every change of state waits for the disk. */
  private readonly folder = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "groundwire-test-"));

  constructor({ seed = 0, policy = "" } = {}) {
    onTestFinished(() => this.remove());
    this.random = randomFrom(seed);
    this.policy = readPolicy(new Repo(new MemoryTree({ "groundwire.toml": `[improve]\n${policy}` })));
    Object.assign(
      this,
      this.books({ self: { run: "observer" }, isDead: ({ pid }) => this.dead.has(pid) }, () => {}),
    );
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }

  get states() {
    return Object.fromEntries(this.ledger.tasks.map((task) => [task.finding.id, task.state]));
  }

  /** Gives the result, or `{ error }`, with the number of steps taken. From step `killAt` on, the run has no effect. */
  async run({ publish = true, killAt = Infinity, findings = this.findings } = {}) {
    const pid = ++this.runs;
    let steps = 0;
    const step = () => {
      this.afterStep();
      if (++steps < killAt) return;
      this.dead.add(pid);
      throw new Killed();
    };
    try {
      return { ...(await run(this.contextFor(pid, step, findings), publish)), steps };
    } catch (error) {
      if (!(error instanceof Killed || error instanceof InputError)) throw error;
      return { error, steps };
    } finally {
      this.dead.add(pid);
    }
  }

  private turn() {
    return new Promise((resolve) => {
      if (this.waiting.push(resolve) > 1) return;
      const next = () => {
        this.waiting.splice(Math.floor(this.random() * this.waiting.length), 1)[0]();
        if (this.waiting.length > 0) setImmediate(next);
      };
      setImmediate(next);
    });
  }

  private books(processes, step) {
    const store = (name, format) => {
      const files = new Snapshots(`${this.folder}/${name}`, format, `${this.folder}/absent`);
      return { read: () => files.read(), update: (change) => (step(), files.update(change)) };
    };
    return {
      ledger: new Ledger(store("tasks", LEDGER), processes),
      privateLedger: new Ledger(store("private-tasks", LEDGER), processes),
      vault: new Vault(store("private-findings", VAULT)),
    };
  }

  private contextFor(pid, step, findings) {
    /** Other runs may move before and after an effect, and this one may be killed there. */
    const effect = async (perform) => {
      await this.turn();
      step();
      const result = perform();
      await this.turn();
      step();
      return result;
    };
    const sleep = (milliseconds) => (this.sleeps.push(milliseconds), this.turn());
    const fetch = (url, { method, headers, body }) =>
      effect(() => {
        const request = { method, url, body: body && JSON.parse(body) };
        const answer = this.onRequest(
          () => this.github.answer(method, url, headers.authorization, request.body),
          request,
        );
        return new Response(answer.text ?? JSON.stringify(answer.body), answer);
      });
    const client = new GitHub({ apiUrl: this.github.url, token: TOKEN }, { fetch, sleep });
    const notify = (text) => effect(() => this.onNotice(() => this.notices.push(text) > 0));
    const self = { host: "here", boot: "b", namespace: "n", pid, started: "0", run: "r" };
    return {
      ...this.books({ self, isDead: (owner) => this.dead.has(owner.pid), sleep }, step),
      forge: { pulls: new Pulls(client, REPOSITORY), reviews: new Reviews(client, REPOSITORY), notify },
      jobs: 2,
      progress: () => {},
      pin: () => ({
        commit: PIN,
        policy: this.policy,
        workshop: this.workshopFor("public", step, effect),
        privateWorkshop: () => this.workshopFor("private", step, effect),
        gather: async () => {
          this.scanning.add(pid);
          return effect(() => readCandidates(findings)).finally(() => this.scanning.delete(pid));
        },
      }),
    };
  }

  private workshopFor(track, step, effect) {
    const gates = ["checks", "review"].map((gate) => ({ gate, result: "passed", detail: "fine" }));
    const commitFor = ({ finding: { id, paths } }) => {
      const commit = String(this.commits.size + 1).padStart(40, "0");
      this.commits.set(commit, { id, paths });
      return commit;
    };
    return {
      doubt: () => effect(() => undefined),
      attempt: (task, evidence) =>
        effect(() => {
          this.briefs.push({ track, id: task.finding.id, isRevision: task.commit !== undefined, evidence });
          return this.onAttempt(task) ?? commitFor(task);
        }),
      judge: (task, commit) =>
        effect(() => {
          const verdict = this.onJudge(task);
          if (!verdict && track === "public") this.finished.add(task.finding.id);
          return verdict ?? { kind: "passed", proved: { commit, gates } };
        }),
      canComplete: () => false,
      adopt: step,
      keep: step,
      discard: step,
      has: (commit) => this.commits.has(commit),
      isMerged: () => false,
      changedPaths: (_, commit) => this.commits.get(commit).paths,
      push: ({ branch, pushed }, commit) => {
        step();
        this.onPush(() => {
          if (![pushed, commit].includes(this.branches.get(branch))) throw new ForgeError("stale info");
          this.branches.set(branch, commit);
        });
        step();
      },
    };
  }
}
