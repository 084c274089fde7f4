import { Unknown } from "../../value.ts";
import { expectsOtherErrors, isCaught, isExitRequest } from "./errors.ts";
import { assign, evaluate } from "./evaluate.ts";
import type { Arrival } from "./flow.ts";
import { noteCaught } from "./promises.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";
import { CAUGHT, type Handler, type TryNode, variable } from "./syntax.ts";
import { NIL, opaque, ownOrigin, repeatsOf, unite, type Value } from "./values.ts";
import { basisOf } from "./verdict.ts";

/** Enough for any retry loop; a longer one has shown all that it does by then. */
const MAX_TURNS = 12;

/** Nested loops would double the work at each level, so only a small body gets a second turn. */
const MAX_REPEATED_COST = 300;

/**
 * `maybeTurn` takes one turn of a loop, or none. If that changed a counter or a flag, it is unknown from then on, and
 * a second turn reaches the code that its later values lead to.
 */
function anyNumberOfTimes(run: Run, maybeTurn: () => Value): Value {
  const { scalarChanges, fuel } = run;
  maybeTurn();
  const isWorthIt = run.scalarChanges > scalarChanges && fuel - run.fuel < MAX_REPEATED_COST;
  return isWorthIt && !run.state?.fault ? maybeTurn() : NIL;
}

/** Runs `body` for each item, some of which may stand for a stretch of unknown length. */
export function forEach(run: Run, items: readonly Value[], body: (item: Value, index: number) => Value): void {
  for (const [index, item] of items.entries()) {
    const repeats = repeatsOf(item);
    if (!repeats) body(item, index);
    else
      anyNumberOfTimes(run, () =>
        run.choose(unite(ownOrigin(item)), [() => turnOfMany(run, () => body(repeats, index)), () => NIL]),
      );
  }
}

/** A check of one file among many fails for that file alone, and the turns for the others still follow. */
function turnOfMany(run: Run, turn: () => Value): Value {
  const before = run.state?.fault;
  turn();
  const isPerFile = run.world.faults.some(({ check }) => check.argv.some((arg) => arg.includes(Unknown.repository)));
  if (before || !run.state?.fault || !isPerFile) return NIL;
  return run.qualified(
    (trace) => ({ ...trace, checks: trace.checks.map((check) => ({ ...check, key: `${check.key}\0next`, tool: "" })) }),
    turn,
  );
}

export function repeatWhile(run: Run, test: () => Value, turn: () => Value): Value {
  for (let turnsLeft = MAX_TURNS; turnsLeft > 0 && run.state; turnsLeft--) {
    const condition = test();
    const truth = run.truth(condition);
    if (truth === false) return NIL;
    if (truth === undefined) return anyNumberOfTimes(run, () => run.branch(condition, turn));
    const { pendingJumps } = run;
    turn();
    // A turn that may have left the loop says that its length is not known, so more turns would show nothing new.
    if (run.pendingJumps > pendingJumps && !run.state?.fault) turnsLeft = Math.min(turnsLeft, 2);
  }
  // The loop may go on until the job times out.
  run.study.mayEndHere(run, run.call.at);
  return NIL;
}

function handle(run: Run, handler: Handler, error: Value, scope: Scope): Arrival[] {
  assign(run, variable(CAUGHT), error, scope, true);
  if (handler.target) assign(run, handler.target, error, scope, true);
  return run.leave(evaluate(run, handler.body, scope));
}

function evaluateHandled(run: Run, node: TryNode, scope: Scope): Value {
  const { guard, risks: outer } = run;
  const entry = run.state && { ...run.state };
  const risks = (run.risks = { parsed: "", network: false });
  const handlerFor = (error: Value): Handler | undefined =>
    node.handlers.find(({ catches }) => isCaught(error, catches));
  const { value, jumps } = run.intercept(
    (jump) => jump.how === "throw" && handlerFor(jump.value) !== undefined,
    () => evaluate(run, node.body, scope),
  );
  run.risks = { parsed: outer.parsed + risks.parsed, network: outer.network || risks.network };
  const arrivals = run.leave(node.otherwise ? evaluate(run, node.otherwise, scope) : value);

  for (const handler of node.handlers) {
    const at = run.source.locate(handler.at);
    const caught = jumps.filter((jump) => handlerFor(jump.value) === handler);
    const isFault = !entry?.fault && caught.some(({ state }) => state.fault);
    const isAssertion = caught.some(
      ({ state, value: error }) =>
        basisOf(state.guard) === "assertion" &&
        !isExitRequest(error) &&
        /Assert/.test(error.type === "bag" ? error.lineage.join() : ""),
    );
    if (isAssertion)
      run.study.seen.swallowed.push({
        cause: "ignored",
        at,
        detail: "a handler takes the failed assertion and does not raise it again",
      });
    // The parser of a file, or the import of the product, can raise although no path here says so.
    const mayRaise = entry && risks.parsed !== "" && !risks.network && expectsOtherErrors(handler.catches);
    const unseen = mayRaise
      ? [
          {
            state: { ...entry, guard: unite(risks.parsed) },
            value: opaque(unite(risks.parsed)),
          },
        ]
      : [];
    const ways = [...caught, ...unseen];
    const error = run.meet(ways, unite(...ways.map(({ state }) => state.guard)));
    if (isFault) noteCaught(run, at, "a handler");
    if (run.state) arrivals.push(...handle(run, handler, error, scope));
  }
  return run.meet(arrivals, guard);
}

export function evaluateTry(run: Run, node: TryNode, scope: Scope): Value {
  const body = (): Value => evaluateHandled(run, node, scope);
  const last = node.finally;
  if (!last) return body();
  return run.ensure(body, (leaving) => {
    if (leaving?.how === "throw" && run.state?.fault) run.sawFailure = true;
    evaluate(run, last, scope);
  });
}
