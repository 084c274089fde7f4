import { expect, test } from "vitest";
import { ForgeError } from "../../src/forge/client.ts";
import { VIEWER } from "./support/github.ts";
import { finding, World } from "./support/world.ts";

/* The long form: SCHEDULES=500 npx vitest run tests/improve/campaign */
const SCHEDULES = Number(process.env.SCHEDULES ?? 12);
const FIRST_SEED = Number(process.env.SEED ?? 1);
const LIMIT = 5;
const RACERS = 12;
const HIDDEN = "zz-confidential";
const SUSPECT = finding(HIDDEN, { security: true });

const ownPulls = ({ github }) => github.pulls.filter(({ author }) => author === VIEWER);
const findingOf = (world, pull) => world.commits.get(world.branches.get(pull.head)).id;
const hasRepeats = (items) => new Set(items).size < items.length;

/** What must hold after every step. A draft that is yet to get its label counts. */
function breachIn(world) {
  const { pulls } = world.github;
  const counted = pulls.filter(
    ({ state, author, labels }) => state === "open" && (author === VIEWER || labels.length > 0),
  );
  if (world.scanning.size > 1) return "a second scan";
  if (counted.length > LIMIT) return "a sixth pull request";
  if (hasRepeats(ownPulls(world).map((pull) => findingOf(world, pull)))) return "a duplicate pull request";
  if (pulls.some(({ author, closedBy }) => closedBy === VIEWER && author !== VIEWER))
    return "another's pull request closed";
  if (hasRepeats(world.notices)) return "a second notice";
  const threads = pulls.flatMap((pull) => pull.threads);
  if (threads.some(({ comments }) => hasRepeats(comments.map(({ body }) => body)))) return "a second reply";
  return threads.some(({ isResolved, comments }) => isResolved && comments.length < 2)
    ? "a thread resolved unanswered"
    : undefined;
}

function watch(world) {
  const breaches = new Set();
  world.afterStep = () => breaches.add(breachIn(world));
  return () => {
    world.afterStep();
    const outward = JSON.stringify([
      world.github.exchanges,
      world.notices,
      [...world.branches.keys()],
      world.ledger.state,
    ]);
    const publicWork = [
      ...world.briefs.filter(({ track }) => track === "public"),
      ...[...world.branches.values()].map((commit) => world.commits.get(commit)),
    ];
    if (outward.includes(HIDDEN) || publicWork.some(({ id }) => id === HIDDEN)) breaches.add("private text in public");
    const kept = world.ledger.tasks.filter(({ commit }) => commit).map((task) => task.finding.id);
    if ([...world.finished].some((id) => !kept.includes(id))) breaches.add("a finished fix lost");
    return [...breaches].filter(Boolean);
  };
}

function passChecks(world) {
  for (const commit of world.branches.values())
    world.github.checkRuns.set(commit, [{ name: "test", conclusion: "success" }]);
}

/** From a scan, through a review comment, to the handoff. One of its runs is killed, and then run again. */
async function lifeOfATask(world, victim, killAt) {
  const breaches = watch(world);
  const steps = [];
  world.findings = [finding("a"), SUSPECT];
  for (const stage of [0, 1, 2]) {
    if (stage === 1) world.github.comment(world.github.pulls[0], "src/a.js", "Rename this.");
    if (stage === 2) passChecks(world);
    if (stage === victim) await world.run({ killAt });
    steps.push((await world.run()).steps);
  }
  return { steps, breaches: breaches() };
}

test("a run that is killed at any step is finished by the next", async () => {
  const { steps } = await lifeOfATask(new World());
  expect(Math.min(...steps)).toBeGreaterThan(10);
  for (const [victim, count] of steps.entries())
    for (let killAt = 1; killAt <= count; killAt++) {
      const world = new World();
      const { breaches } = await lifeOfATask(world, victim, killAt);
      const pulls = world.github.pulls.map(({ labels, threads: [thread] }) => [labels, thread.isResolved]);
      expect({ victim, killAt, breaches, states: world.states, pulls }).toEqual({
        victim,
        killAt,
        breaches: [],
        states: { a: "handed_off" },
        pulls: [[["groundwire"], true]],
      });
    }
});

/** Ways to spoil a request. Some strike after it has taken effect. */
const FAULTS = {
  "time-out before": () => {
    throw new DOMException("timed out", "TimeoutError");
  },
  "time-out after": (perform) => (perform(), FAULTS["time-out before"]()),
  "502 before": () => ({ status: 502, text: "<html>" }),
  "502 after": (perform) => (perform(), { status: 502, text: "<html>" }),
  "rate limit": () => ({
    status: 403,
    headers: { "retry-after": "30" },
    body: { message: "You have exceeded a secondary rate limit." },
  }),
  "body cut off": (perform) => ({ ...perform(), text: '{"number": 1, "da' }),
  "list cut off": (perform) => {
    const answer = perform();
    const list = answer.body.data?.repository?.pullRequests;
    if (list) Object.assign(list, { nodes: list.nodes.slice(1), pageInfo: { hasNextPage: false, endCursor: null } });
    return answer;
  },
};

/** People open, merge, close and comment, and one opens a pull request from a branch of groundwire's. */
function meddle(world, chance, pick) {
  const { github } = world;
  const open = github.pulls.filter(({ state }) => state === "open");
  const counted = open.filter(({ author, labels }) => author === VIEWER || labels.length > 0);
  for (let added = counted.length; added < LIMIT && chance(0.5); added++)
    github.addPull({ labels: ["groundwire"], files: [{ path: `other/${github.pulls.length}` }] });
  for (const pull of open) {
    if (chance(0.15)) Object.assign(pull, { state: "closed", merged: chance(0.5) });
    else if (pull.author === VIEWER && chance(0.3))
      github.comment(pull, `src/${findingOf(world, pull)}.js`, `Look at ${world.random()}`);
  }
  const bare = [...world.branches.keys()].filter((head) => !github.pulls.some((pull) => pull.head === head));
  if (bare.length > 0 && chance(0.4)) github.addPull({ head: pick(bare), draft: true });
  if (chance(0.6)) passChecks(world);
}

async function playSchedule(world) {
  const chance = (odds) => world.random() < odds;
  const pick = (items) => items[Math.floor(world.random() * items.length)];
  const breaches = watch(world);
  const names = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
  // A merged repair no longer reproduces.
  const unmerged = () =>
    names.filter((id) => !ownPulls(world).some((pull) => pull.merged && findingOf(world, pull) === id));
  const faultRate = pick([0, 0.05, 0.15, 0.3]);
  let cutsEveryList = false;
  world.github.pageSize = pick([1, 2, 50]);
  world.onRequest = (perform, { method, url }) => {
    world.github.labelling = chance(faultRate) ? pick(["drop", "forbid"]) : "keep";
    if (cutsEveryList) return FAULTS["list cut off"](perform);
    // Few requests create anything, so those are spoilt more often.
    const odds = method === "POST" && /pulls$|replies$/.test(url) ? 2 * faultRate : faultRate;
    return chance(odds) ? pick(Object.values(FAULTS))(perform) : perform();
  };
  world.onPush = (perform) => {
    const fails = chance(faultRate);
    if (!fails || chance(0.5)) perform();
    if (fails) throw new ForgeError("the connection was reset");
  };
  world.onNotice = (perform) => (chance(faultRate) ? (chance(0.5) ? false : (perform(), undefined)) : perform());
  world.onAttempt = () =>
    chance(0.15) ? { gates: [{ gate: "agent", result: "failed", detail: "it changes nothing" }] } : undefined;

  for (const racers of [RACERS, 2, 2]) {
    meddle(world, chance, pick);
    cutsEveryList = chance(0.2);
    const runs = Array.from({ length: racers }, () => {
      const findings = [
        ...unmerged()
          .filter(() => chance(0.6))
          .map((id) => finding(id)),
        SUSPECT,
      ];
      return world.run({ findings, killAt: chance(0.4) ? world.random() * 150 : Infinity });
    });
    await Promise.all(runs);
    if (world.vault.find(HIDDEN) && chance(0.5)) world.vault.authorize(HIDDEN, ["work"]);
  }

  // Once the faults are over, nothing stays half done.
  Object.assign(world, { onRequest: (perform) => perform(), onPush: (perform) => perform() });
  world.github.labelling = "keep";
  for (let round = 0; round < 2 * LIMIT; round++) {
    const { error, stopped } = await world.run({ findings: [] });
    if (!error && !stopped) break;
  }
  const isFull =
    world.github.openLabelled().length + world.ledger.tasks.filter(({ state }) => state === "escalated").length >=
    LIMIT;
  const isStuck = ({ state, reason }) =>
    state === "working" || (["ready", "publishing"].includes(state) && !isFull && !/it waits/.test(reason));
  return [...breaches(), ...world.ledger.tasks.filter(isStuck).map(({ id, state }) => `${id} is stuck in ${state}`)];
}

test(`${SCHEDULES} schedules of races, kills and faults break no rule`, { timeout: 0 }, async () => {
  const broken = [];
  const seen = { opened: 0, recovered: 0, closedForLabel: 0, replies: 0, notices: 0, privateFixes: 0, reachedLimit: 0 };
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
    const world = new World({ seed });
    broken.push(...(await playSchedule(world)).map((breach) => `seed ${seed}: ${breach}`));
    seen.opened += ownPulls(world).length;
    seen.recovered += world.ledger.tasks.filter(({ pull }) => pull?.made === false).length;
    seen.closedForLabel += ownPulls(world).filter(({ closedBy }) => closedBy).length;
    seen.replies += ownPulls(world).flatMap(({ threads }) =>
      threads.flatMap(({ comments }) => comments.slice(1)),
    ).length;
    seen.notices += world.notices.length;
    seen.privateFixes += world.privateLedger.tasks.filter(({ commit }) => commit).length;
    seen.reachedLimit += Number(world.github.openLabelled().length === LIMIT);
    world.remove();
  }
  if (process.env.SCHEDULES) console.log(seen);
  expect(broken).toEqual([]);
  // A campaign in which nothing happened would prove nothing.
  expect(Object.keys(seen).filter((name) => seen[name] === 0)).toEqual([]);
});
