import { baseName } from "../../repo/tree.ts";
import { Arguments, quoteForShell } from "../../trace/arguments.ts";
import type { Check } from "../../trace/trace.ts";
import type { Workspace } from "../../trace/workspace.ts";
import { type Encounter, ownCheck } from "./encounters.ts";
import { failing, httpStatus } from "./failing.ts";
import { launching } from "./launching.ts";
import { placeOfMark } from "./marks.ts";
import { isQuestioned, RUNNERS, UNSETTLING } from "./names.ts";
import { DISPLACED, STAND_IN, STAND_INS } from "./program.ts";
import { readCall, type Reading } from "./reading.ts";

/** What the stand-ins do in one run. Every call that is not named here passes. */
export interface Cast {
  /** Builds, generators and the repository's own programs run for real, since a real tool may need what they make. */
  readonly isReal: boolean;
  /** The status that each of these questions gives, by identity, in place of its real answer. */
  readonly answers: ReadonlyMap<string, number>;
  readonly lead?: {
    readonly identity: string;
    readonly check: Check;
    readonly part: "fails" | "passes" | "runs";
    /** The absolute path of a file for a failing stand-in to list or rewrite. */
    readonly file: string;
  };
}

/** Where the job has got to. */
export interface Position {
  readonly step: string;
  readonly files: Workspace;
  /** Whether the drilled step has begun. Before it, the same command is another step's check. */
  readonly isOn: boolean;
}

const PASS = "exit 0";
const REAL = `GROUNDWIRE_PYTHON=$$ PYTHONPATH=\${PYTHONPATH:+$PYTHONPATH:}${STAND_INS} exec "\${real[@]}"`;
const AS_TOOL = `GROUNDWIRE_IN_TOOL=1 PATH=\${PATH//"${STAND_INS}:"} "\${real[@]}"`;

/** What keeps a runner from installing anything, where no variable can be set for the whole job. */
const NO_INSTALL = new Map([
  ["nox", "real+=(--no-venv --no-install); "],
  ["pnpm", "export npm_config_manage_package_manager_versions=false npm_config_verify_deps_before_run=false; "],
]);

const QUESTIONS = /^git (\S+ \S+ )?(diff\S*|grep)\b/;
const REMOTE = /^(gh|docker|podman|git (-\S+ \S+ )*(fetch|pull|push|ls-remote|lfs))( |$)/;
const INSTALLERS = /^(pip|uv|poetry|pdm|pipenv|pipx|npm|pnpm|yarn|bun|corepack|playwright|cypress|husky|pre-commit)/;
const MAKES_ENVIRONMENT = /\b(?:venv|virtualenv)\b|^(?:uv sync|poetry install|pdm (?:install|sync))/;

/** A stand-in for a virtual environment, so that the job can activate it and start its programs by path. */
function makeEnvironment(argv: readonly string[]): string {
  const rest = argv.slice(argv.findIndex((word) => /^(venv|virtualenv|uv|poetry|pdm)$/.test(word)) + 1);
  const words = new Arguments(rest, { valued: ["-p", "--python", "--prompt"] }).words;
  const folder = quoteForShell(
    (/^(sync|install)$/.test(words[0] ?? "") ? undefined : words.find((word, index) => index > 0 || word !== "venv")) ??
      ".venv",
  );
  return `mkdir -p ${folder}/bin && ln -s ${STAND_INS}/* ${folder}/bin 2> /dev/null; ${PASS}`;
}

/** Answers the stand-ins of one run, and keeps what they saw. */
export class Director {
  readonly encounters: Encounter[] = [];
  /** The programs that had to run for real and are not installed. */
  readonly missing = new Set<string>();
  /** The calls of the drilled check, from its step on. */
  readonly leadCalls: Encounter[] = [];
  position: Position | undefined;

  constructor(private readonly cast: Cast) {}

  answer([topic, ...words]: readonly string[]): string {
    if (topic === "ended") {
      const encounter = this.encounters[Number(words[0])];
      if (encounter) encounter.status = Number(words[1]);
      return "";
    }
    const [found = "", cwd = "", count, path = "", ...rest] = words;
    const args = rest.slice(0, Number(count));
    if (!this.position) return REAL;
    if (path === STAND_IN) {
      const [mark = "", ...argv] = args;
      return this.question(
        this.meet({ identity: mark, argv, cwd, checks: [], place: placeOfMark(mark), isQuestion: true }),
      );
    }
    const env = new Map(rest.slice(args.length).map((pair) => [pair.replace(/=.*/s, ""), pair.replace(/.*?=/s, "")]));
    return this.call([path.startsWith(STAND_INS) ? baseName(path) : path, ...args], cwd, env, found);
  }

  private call(argv: readonly string[], cwd: string, env: Map<string, string>, found: string): string {
    const name = baseName(argv[0] ?? "");
    const line = [name, ...argv.slice(1)].join(" ");
    // Temporary names differ from run to run.
    const identity = `${cwd} ${line}`.replace(/\/tmp\/\S+/g, "");
    if (name === "sleep") return this.cast.isReal ? REAL : 'exec "$found" 0.01';
    if (QUESTIONS.test(line) || isQuestioned(name))
      return this.question(this.meet({ identity, argv, cwd, checks: [], isQuestion: true }), found !== "");

    const reading = readCall((this.position as Position).files, argv, cwd, env);
    const encounter = this.meet({ identity, argv, cwd, checks: reading.checks, isQuestion: false });
    const { lead } = this.cast;
    if (lead && this.leadCalls.at(-1) === encounter) {
      if (lead.part === "passes") return PASS;
      if (lead.part === "runs") return this.watched(encounter, this.real(name, found, AS_TOOL));
      const own = ownCheck(lead.check, encounter);
      const check = own.find(({ fate }) => fate.outcome === lead.check.fate.outcome) ?? own[0];
      return `trap '' PIPE; echo "groundwire: the stand-in for $name has found a defect" >&2; ${check ? failing(check, lead.file) : "exit 1"}`;
    }
    return this.supporting(reading, encounter, found, line);
  }

  /** A call that is not the drilled one. */
  private supporting(reading: Reading, encounter: Encounter, found: string, line: string): string {
    const { call, checks, activities, handed } = reading;
    const { program, argv } = call;
    const { isReal } = this.cast;
    const name = baseName(encounter.argv[0] ?? "");
    const launch = launching(reading, found !== "");
    if (launch !== undefined) return launch;
    const known = checks.filter(({ basis }) => basis !== "opaque");
    const isSkipping = known.length > 0 && known.every(({ fate }) => fate.outcome === "never_runs");
    if (RUNNERS.has(program) && (reading.handsOnChecks || isSkipping))
      return (NO_INSTALL.get(program) ?? "") + this.real(name, found, REAL);
    if (program === "curl") return httpStatus(argv, 200) + PASS;
    if (known.length > 0) {
      const isNeeded = known.some(
        ({ basis, kind, tool }) => basis === "run" || basis === "assertion" || kind === "compile" || tool === "tsc",
      );
      return isReal && isNeeded && found !== "" ? this.watched(encounter, AS_TOOL) : PASS;
    }
    if (REMOTE.test(line)) return PASS;
    if (checks.length > 0 || handed.length > 0) return this.real(name, found, REAL);
    if (MAKES_ENVIRONMENT.test(line) && activities.some(({ role }) => role === "provision"))
      return makeEnvironment(encounter.argv);
    const isGenerator = isReal && found.endsWith(DISPLACED) && !INSTALLERS.test(program);
    const isHarmless = activities.every(({ role }) => role === "bookkeeping" || (role === "provision" && isGenerator));
    return isHarmless && found !== "" && (name === "git" || !UNSETTLING.has(name)) ? REAL : PASS;
  }

  /** A utility runs for real, and its answer is then kept, replaced or turned round. */
  private question(encounter: Encounter, isInstalled = true): string {
    const { answers, lead } = this.cast;
    const given = answers.get(encounter.identity);
    const answer = given === undefined ? "status" : String(given);
    const isTurned = lead?.part === "fails" && this.leadCalls.at(-1) === encounter;
    return this.watched(encounter, isInstalled ? '"${real[@]}"' : "true", isTurned ? `!${answer}` : answer);
  }

  private watched(encounter: Encounter, command: string, ending = "status"): string {
    return `${command}; status=$?; ask ended ${this.encounters.lastIndexOf(encounter)} $status; exit $((${ending}))`;
  }

  private real(name: string, found: string, command: string): string {
    if (found !== "") return command;
    this.missing.add(name);
    return `echo "$name: command not found" >&2; exit 127`;
  }

  private meet(call: Omit<Encounter, "step">): Encounter {
    const encounter = { ...call, step: this.position?.step ?? "" };
    this.encounters.push(encounter);
    if (this.position?.isOn && call.identity === this.cast.lead?.identity) this.leadCalls.push(encounter);
    return encounter;
  }
}
