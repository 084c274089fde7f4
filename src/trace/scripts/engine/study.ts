import { formatLocation, type Location } from "../../../repo/source.ts";
import type { Call, CheckSpec } from "../../call.ts";
import { CLEAN, type Ending, Experiment, isClean, letGo, type Result, type World } from "../../experiment.ts";
import type { Trace } from "../../trace.ts";
import type { Entry } from "../entry.ts";
import { forStatuses, isExitRequest } from "./errors.ts";
import type { Language } from "./language.ts";
import { OutOfFuel, Run } from "./run.ts";
import { NIL, type Value } from "./values.ts";
import { judge, Observations } from "./verdict.ts";

/** What a pass over the script costs the step's budget. */
const RUN_COST = 1000;

/**
 * The study of one script. A clean run finds what it launches and what it asserts. Then it is run again for each
 * group of checks that it launched, with those failing, to see how it ends.
 */
export class Study {
  readonly seen = new Observations();
  hasLaunchedCheck = false;
  private readonly experiment = new Experiment();
  private readonly endings: Ending[] = [];
  private readonly worlds: World[] = [CLEAN];
  private readonly traces = new Map<string, Trace>();
  /** The places at which the clean run calls something that is not followed. */
  private readonly usualPlaces = new Set<string>();

  constructor(
    readonly call: Call,
    readonly language: Language,
    readonly entry: Entry,
  ) {}

  /** `main` evaluates the script, and gives its exit status if it runs to its end. */
  trace(main: (run: Run) => Value): Trace {
    try {
      for (const world of this.worlds) this.play(new Run(this, this.language, world, this.entry.source), main);
    } catch (error) {
      if (error instanceof OutOfFuel) return this.call.unknown("limit", "the script is too long to follow");
      throw error;
    }
    return judge(this, this.experiment.conclude(this.endings));
  }

  /** A later run must see what the first saw, although the first has changed the workspace since. */
  traceOnce(child: Call, trace: () => Trace): Trace {
    const key = [formatLocation(child.at), child.cwd, ...child.argv].join("\0");
    const known = this.traces.get(key) ?? trace();
    this.traces.set(key, known);
    return known;
  }

  /** Two inline scripts have one command line, so the key holds where the script is written. */
  ownCheck(spec: CheckSpec): Trace {
    const trace = this.call.check(spec);
    const place = formatLocation(this.entry.source.locate(0));
    return {
      ...trace,
      checks: trace.checks.map((check) => ({ ...check, key: `${check.key}\0${check.basis}\0${place}` })),
    };
  }

  launch(run: Run, trace: Trace, at: Location): Result<World> {
    const { world } = run;
    const isReaction = this.isReaction(run, at);
    const [result = { world, status: 0, faulted: false, stdout: "", writes: undefined }, ...others] =
      this.experiment.launch(world, trace, isReaction);
    run.world = result.world;
    this.hasLaunchedCheck ||= trace.checks.some(({ basis }) => basis === "tool");
    for (const other of others) {
      if (other.world.faults === result.world.faults) this.mayEndHere(run, at);
      else this.worlds.push(other.world);
    }
    return result;
  }

  /** Whether the script only comes here because of the failure. */
  isReaction(run: Run, at: Location): boolean {
    const place = formatLocation(at);
    if (isClean(run.world)) this.usualPlaces.add(place);
    return run.state?.fault !== undefined && !this.usualPlaces.has(place);
  }

  /** The failure is handed to code that is not followed, which may raise it. */
  mayEndHere(run: Run, at: Location): void {
    if (run.state?.fault) this.endings.push({ world: run.world, status: undefined, at });
  }

  private play(run: Run, main: (run: Run) => Value): void {
    this.call.tracer.spend(RUN_COST);
    this.hasLaunchedCheck = false;
    const { source } = this.entry;
    const end = source.locate(Math.max(0, source.text.trimEnd().length - 1));
    const { jumps } = run.intercept(
      () => true,
      () => run.jump("halt", main(run), this.seen.verdictAt ?? end),
    );
    for (const jump of jumps) {
      run.state = jump.state;
      forStatuses(run, jump, (status) => {
        const { at } = jump;
        const fault = run.state?.fault;
        const ending = { status, at, stdout: run.printed, writes: run.read(run.writes) };
        if (isClean(run.world)) {
          this.endings.push({ ...ending, world: run.world });
          if (status !== 0)
            this.seen.failures.push({
              origin: run.guard,
              at,
              isRaised: jump.how === "throw" && !isExitRequest(jump.value), isAfterWriting: run.truth(run.read(run.hasWritten)) !== false,
            });
        } else if (fault) {
          this.endings.push({ ...ending, world: fault.loss ? letGo(run.world, fault.loss) : run.world });
        }
        return NIL;
      });
    }
    // The interpreter lost the way to the launch, so nothing is known of the failure.
    const isAnswered = this.endings.some(({ world }) => world.faults[0]?.check === run.world.faults[0]?.check);
    if (!isAnswered) this.endings.push({ world: run.world, status: undefined, at: this.call.at });
  }
}
