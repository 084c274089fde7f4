import type { Location } from "../../../../repo/source.ts";
import { display, equals, isKnown } from "../../../value.ts";
import { apply } from "../../engine/calls.ts";
import type { Run } from "../../engine/run.ts";
import {
  type Args,
  argument,
  type Bag,
  bag,
  cell,
  FALSE,
  instance,
  list,
  literal,
  type Model,
  native,
  NIL,
  TRUE,
  type Value,
} from "../../engine/values.ts";
import { standardTask } from "./standard.ts";

export class Task {
  readonly prerequisites = list([]);
  readonly actions: { readonly block: Value; readonly at: Location }[] = [];
  parameters: readonly string[] = [];
  private readonly wasInvoked = cell(FALSE);

  constructor(
    private readonly run: Run,
    readonly name: string,
    private readonly namespace: readonly string[],
    public at?: Location,
  ) {}

  enhance(prerequisites: readonly Value[], block: Value | undefined, at: Location): void {
    this.run.append(this.prerequisites, prerequisites);
    if (block) this.actions.push({ block, at });
  }

  /** Runs the prerequisites and then the actions, once. */
  invoke(values: readonly Value[], from: Location): Value {
    const { run } = this;
    if (run.truth(run.read(this.wasInvoked))) return NIL;
    run.write(this.wasInvoked, TRUE);
    const at = this.at ?? from;
    run.within(at, this.name, () => {
      for (const item of run.items(this.prerequisites)) {
        const name = item.type === "bag" ? run.field(item, "name") : item.type === "opaque" ? item.repeats : item;
        tasksOf(run).invoke(run.text(name ?? item), this.namespace, [], at, true);
      }
    });
    return this.execute(values, at);
  }

  private execute(values: readonly Value[], from: Location): Value {
    const { run } = this;
    const given: Bag = bag(Object.fromEntries(this.parameters.map((name, index) => [name, values[index] ?? NIL])), {
      lineage: ["TaskArguments"],
      missing: () => NIL,
    });
    const withDefaults: Model = (_, { named }) => {
      for (const [name, field] of named?.fields ?? [])
        if (run.truth(run.field(given, name) ?? NIL) === false) run.setField(given, name, run.read(field));
      return NIL;
    };
    given.fields.set("with_defaults", cell(native(withDefaults)));
    if (this.actions.length === 0) standardTask(run, this.name)?.(from);
    for (const { block, at } of this.actions)
      run.within(at, this.name, () => apply(run, block, [this.object(), given], { at }));
    return NIL;
  }

  /** The task as the Rakefile sees it. */
  object(): Bag {
    const { run } = this;
    const change = (work: (args: Args) => void): Value =>
      native((_, args) => {
        work(args);
        return this.object();
      });
    const clearActions = (): void => void this.actions.splice(0);
    const clearPrerequisites = (): void => run.write(this.prerequisites.items, []);
    return instance("Task", {
      name: literal(this.name),
      prerequisites: this.prerequisites,
      invoke: native((_, args) => run.within(args.at, `invoke ${this.name}`, () => this.invoke(args.values, args.at))),
      execute: native((_, args) => this.execute([], args.at)),
      enhance: change((args) => this.enhance(run.items(argument(args, 0)), args.block, args.at)),
      reenable: change(() => run.write(this.wasInvoked, FALSE)),
      clear_actions: change(clearActions),
      clear_prerequisites: change(clearPrerequisites),
      clear: change(() => {
        clearActions();
        clearPrerequisites();
      }),
    });
  }
}

export class Tasks {
  /** The namespace in which tasks are being defined. */
  readonly namespace: string[] = [];
  private readonly byName = new Map<string, Task>();

  constructor(private readonly run: Run) {}

  define(name: string, at: Location): Task {
    const full = [...this.namespace, name].join(":");
    const task = this.byName.get(full) ?? new Task(this.run, full, [...this.namespace], at);
    this.byName.set(full, task);
    task.at ??= at;
    return task;
  }

  /** Looks from the innermost namespace outwards. */
  find(name: string, namespace: readonly string[]): Task | undefined {
    const plain = name.replace(/^(rake:|\^+)/, "");
    const scopes = name.startsWith("rake:")
      ? [[]]
      : namespace.map((_, index) => namespace.slice(0, namespace.length - index));
    return [...scopes, []].map((scope) => this.byName.get([...scope, plain].join(":"))).find(Boolean);
  }

  /** A task that the Rakefile only refers to is a library's, and may be enhanced all the same. */
  refer(name: string): Task {
    const task = this.find(name, this.namespace) ?? new Task(this.run, name, []);
    this.byName.set(task.name, task);
    return task;
  }

  invoke(name: string, namespace: readonly string[], values: readonly Value[], at: Location, mayBeFile = false): Value {
    const { run } = this;
    const task = this.find(name, namespace);
    if (task?.at) return task.invoke(values, at);
    if (standardTask(run, name)) return this.refer(name).invoke(values, at);
    if (mayBeFile && (/[./]/.test(name) || run.call.kind(name))) return NIL;
    const candidates =
      isKnown(name) || !isKnown(name.charAt(0))
        ? []
        : [...this.byName.values()].filter((one) => equals(name, one.name) !== false);
    if (candidates.length > 0)
      return run.choose(
        name,
        candidates.map((one) => () => one.invoke(values, at)),
      );
    return run.doubt(
      isKnown(name) ? "unknown-task" : "dynamic-command",
      `no task of Rake is known as \`${display(name)}\``,
      at,
    );
  }
}

export const tasksOf = (run: Run): Tasks => run.singleton("rake tasks", () => new Tasks(run));

/** `task :name`, `task name: prerequisites` and `task :name, [parameters] => prerequisites`. */
export function defineTask(run: Run, args: Args, block: Value | undefined, fallback = ""): Task {
  const mapping = args.named ?? args.values.find((value) => value.type === "bag");
  const [[key, field] = []] = mapping?.type === "bag" ? mapping.fields : [];
  const [first, ...parameters] = run.words(args.values.filter(({ type }) => type !== "bag"));
  const task = tasksOf(run).define(first ?? key ?? fallback, args.at);
  const needs = field ? run.read(field) : list([]);
  if (parameters.length > 0) task.parameters = parameters;
  task.enhance(needs.type === "literal" || needs.type === "bag" ? [needs] : run.items(needs), block, args.at);
  return task;
}

export const TASK_CALLS: Readonly<Record<string, Model>> = {
  "task multitask file directory Rake.Task.define_task": (run, args) => defineTask(run, args, args.block).object(),
  namespace: (run, args) => {
    const { namespace } = tasksOf(run);
    namespace.push(run.text(argument(args, 0)));
    apply(run, args.block, [], args);
    namespace.pop();
    return NIL;
  },
  "desc rule": () => NIL,
  "Rake.Task.[] Rake.application().[]": (run, args) => {
    const name = run.text(argument(args, 0));
    const task = tasksOf(run).refer(name);
    if (task.at) return task.object();
    // The name may be a library's task, or nothing that is known.
    const object = task.object();
    const invoke = native((_, given) => tasksOf(run).invoke(name, [], given.values, given.at));
    for (const key of ["invoke", "execute"]) object.fields.set(key, cell(invoke));
    return object;
  },
  "Rake.Task.task_defined?": (run, args) =>
    tasksOf(run).find(run.text(argument(args, 0)), [])?.at ? TRUE : run.derive(),
};
