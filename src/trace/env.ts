/** A process's variables. Reading them one by one lets its trace be reused wherever those few are the same. */
export type Env = ReadonlyMap<string, string>;

/** An environment that is not written out until something asks for all of it. */
abstract class Layer implements Env {
  constructor(readonly below: Env) {}

  abstract get(name: string): string | undefined;

  protected abstract whole(): Env;

  /** The same layer on another environment. */
  abstract on(below: Env): Env;

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  get size(): number {
    return this.whole().size;
  }

  keys() {
    return this.whole().keys();
  }

  values() {
    return this.whole().values();
  }

  entries() {
    return this.whole().entries();
  }

  forEach(visit: Parameters<Env["forEach"]>[0]): void {
    this.whole().forEach(visit);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

class Changed extends Layer {
  constructor(
    below: Env,
    /** Undefined unsets a variable. */
    readonly changes: ReadonlyMap<string, string | undefined>,
  ) {
    super(below);
  }

  get(name: string): string | undefined {
    return this.changes.has(name) ? this.changes.get(name) : this.below.get(name);
  }

  protected whole(): Env {
    const whole = new Map(this.below);
    for (const [name, value] of this.changes) {
      if (value === undefined) whole.delete(name);
      else whole.set(name, value);
    }
    return whole;
  }

  on(below: Env): Env {
    return new Changed(below, this.changes);
  }
}

/** Only the variables whose names pass a test. */
export class Filtered extends Layer {
  constructor(
    below: Env,
    private readonly passes: (name: string) => boolean,
  ) {
    super(below);
  }

  get(name: string): string | undefined {
    return this.passes(name) ? this.below.get(name) : undefined;
  }

  protected whole(): Env {
    return new Map([...this.below].filter(([name]) => this.passes(name)));
  }

  on(below: Env): Env {
    return new Filtered(below, this.passes);
  }
}

/** Notes which variables are read. */
export class Watched extends Layer {
  private seen: Map<string, string | undefined> | undefined;
  private all: Env | undefined;

  get(name: string): string | undefined {
    const seen = (this.seen ??= new Map<string, string | undefined>());
    if (!seen.has(name)) seen.set(name, this.below.get(name));
    return seen.get(name);
  }

  protected whole(): Env {
    return (this.all ??= new Map(this.below));
  }

  on(below: Env): Env {
    return below;
  }

  /** Whether another environment would have given the same answers so far. */
  agreesWith(other: Env): boolean {
    if (other === this.below) return true;
    if (this.all) return sameEnv(this.all, other);
    for (const [name, value] of this.seen ?? []) if (other.get(name) !== value) return false;
    return true;
  }

  /** What `env` would be, had it been derived from `other` and not from this. */
  transfer(env: Env, other: Env): Env {
    if (env === this) return other;
    return env instanceof Layer ? env.on(this.transfer(env.below, other)) : env;
  }
}

const NO_CHANGES: Changed["changes"] = new Map();

const baseOf = (env: Env): Env => (env instanceof Changed ? env.below : env);

const changesOf = (env: Env): Changed["changes"] => (env instanceof Changed ? env.changes : NO_CHANGES);

/** An undefined value unsets its variable. */
export function withVariables(env: Env, variables: Iterable<readonly [string, string | undefined]>): Env {
  let changes: Map<string, string | undefined> | undefined;
  for (const [name, value] of variables) (changes ??= new Map(changesOf(env))).set(name, value);
  return changes ? new Changed(baseOf(env), changes) : env;
}

export function differingNames(left: Env, right: Env): string[] {
  if (left === right) return [];
  const [a, b] = baseOf(left) === baseOf(right) ? [changesOf(left), changesOf(right)] : [left, right];
  return [...new Set([...a.keys(), ...b.keys()])].filter((name) => left.get(name) !== right.get(name));
}

export const sameEnv = (left: Env, right: Env): boolean => differingNames(left, right).length === 0;
