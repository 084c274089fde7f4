import { not, type Truth, Unknown } from "../../value.ts";
import { apply, callMethod } from "../engine/calls.ts";
import { forEach } from "../engine/control.ts";
import { contains, operate } from "../engine/operators.ts";
import type { Run } from "../engine/run.ts";
import {
  type Args,
  argument,
  FALSE,
  isCallable,
  isNil,
  type List,
  list,
  literal,
  type Method,
  NIL,
  numberOf,
  opaque,
  repeated,
  repeatsOf,
  something,
  stringOf,
  TRUE,
  type Value,
} from "../engine/values.ts";

const functionIn = (args: Args): Value | undefined =>
  args.block ??
  args.values.findLast((value) => isCallable(value) || (value.type === "opaque" && value.path !== undefined));

const isText = (value: Value): boolean => value.type === "literal";

/** A new list, filled by visiting each item. */
export function collect(
  run: Run,
  source: Value,
  visit: (item: Value, index: number, keep: (...kept: Value[]) => Value) => Value,
): List {
  const result = list([]);
  const keep = (...kept: Value[]): Value => {
    run.append(result, kept);
    return NIL;
  };
  forEach(run, run.items(source), (item, index) => visit(item, index, keep));
  return result;
}

/** A method that gives each item to a function. `use` gets the item and the function's result. */
const visiting =
  (use: (run: Run, item: Value, result: Value, keep: (...kept: Value[]) => Value) => Value): Method =>
  (run, self, args) => {
    const target = functionIn(args);
    if (!target || isText(self)) return undefined;
    const extra = (index: number): Value[] => (args.block ? [] : [literal(index)]);
    return collect(run, self, (item, index, keep) =>
      use(run, item, apply(run, target, [item, ...extra(index)], args), keep),
    );
  };

export const mapped = visiting((_, __, result, keep) => keep(result));
const selected = visiting((run, item, result, keep) => run.branch(result, () => keep(item)));

export const numbered = (run: Run, source: Value, start = 0): List =>
  collect(run, source, (item, index, keep) => keep(list([literal(index + start), item])));

/** Whether some item has the given truth. */
export function someItem(run: Run, source: Value, wanted: boolean): Truth {
  const truths = run.items(source).map((item) => {
    const repeats = repeatsOf(item);
    const truth = run.truth(repeats ?? item);
    return truth === undefined || (repeats && truth === wanted) ? undefined : truth === wanted;
  });
  return truths.includes(true) || (truths.includes(undefined) ? undefined : false);
}

const quantifier =
  (wanted: boolean, finish: (found: Truth) => Truth): Method =>
  (run, self, args) => {
    const results = mapped(run, self, args) ?? self;
    return run.verdict(finish(someItem(run, results, wanted)), results);
  };

export function lengthOf(run: Run, value: Value): Value | undefined {
  if (value.type !== "list" && value.type !== "bag") return undefined;
  const items = run.items(value);
  if (!items.some(repeatsOf)) return literal(items.length);
  return run.hasItems(items) ? something(run.originOf(items)) : opaque(run.originOf(items));
}

/** The sum of statuses or counts, which stands for their greatest too: what matters is whether it is zero. */
export const total = (run: Run, source: Value): Value =>
  run
    .items(source)
    .reduce((sum, item) => (numberOf(repeatsOf(item)) === 0 ? sum : operate(run, "+", sum, item)), literal(0));

const changing =
  (change: (run: Run, items: readonly Value[], args: Args) => readonly Value[]): Method =>
  (run, self, args) => {
    if (self.type !== "list") return undefined;
    run.write(self.items, run.read(list(change(run, run.items(self), args)).items));
    return self;
  };

const removing =
  (end: 0 | -1): Method =>
  (run, self, args) => {
    if (self.type !== "list") return undefined;
    const items = run.items(self);
    const index = numberOf(args.values[0]) ?? end;
    const item = items.at(index) ?? NIL;
    if (repeatsOf(item)) return run.derive(item);
    run.write(self.items, items.toSpliced(index, 1));
    return item;
  };

const atEnd =
  (index: 0 | -1): Method =>
  (run, self) => {
    const item = self.type === "list" ? (run.items(self).at(index) ?? NIL) : undefined;
    return item && repeatsOf(item) ? undefined : item;
  };

const flattened = (run: Run, values: readonly Value[]): Value[] =>
  values.flatMap((value) => (value.type === "list" ? run.items(value) : [value]));

export const slice: Method = (run, self, { values: [from = NIL, to = NIL] }) => {
  const [start, end] = [isNil(from) ? 0 : numberOf(from), numberOf(to)];
  if (self.type !== "list" || start === undefined || (end === undefined && !isNil(to))) return undefined;
  const items = run.items(self);
  const isPlaced = start >= 0 && !items.slice(0, end === undefined ? start : undefined).some(repeatsOf);
  return isPlaced || !items.some(repeatsOf) ? list(items.slice(start, end)) : undefined;
};

export const joinItemsWith = (run: Run, source: Value, separator: string): Value =>
  literal(run.words(run.items(source)).join(separator));

export const each: Method = (run, self, args) => visiting(() => NIL)(run, self, args) && self;

export const extendList = changing((run, items, args) => [
  ...items,
  ...args.values.flatMap((value) => run.items(value)),
]);

/** What the languages' lists have in common. Their names differ, and seldom clash. */
export const LIST_METHODS: Readonly<Record<string, Method>> = {
  "append push << add": changing((run, items, { values, at }) => {
    const isReaction = run.study.isReaction(run, "append", at);
    return [
      ...items,
      ...values.map((value) => (isReaction && value.type === "literal" ? { ...value, origin: Unknown.report } : value)),
    ];
  }),
  "extend extend_from_slice": extendList,
  "unshift prepend": changing((_, items, args) => [...args.values, ...items]),
  insert: changing((_, items, args) => items.toSpliced(numberOf(args.values[0]) ?? 0, 0, argument(args, 1))),
  "remove delete clear": changing((_, items) => items.map((item) => repeated(repeatsOf(item) ?? item, Unknown.input))),
  pop: removing(-1),
  shift: removing(0),
  first: atEnd(0),
  last: atEnd(-1),
  slice,
  "each for_each each_pair each_entry reverse_each": each,
  "each_with_index with_index": (run, self, args) => {
    const pairs = collect(run, self, (item, index, keep) => keep(list([item, literal(index)])));
    return each(run, pairs, args) ?? pairs;
  },
  enumerate: (run, self) => numbered(run, self),
  "map collect": (run, self, args) => mapped(run, self, args) ?? (args.values.length === 0 ? self : undefined),
  "flat_map flatMap": visiting((run, _, result, keep) => keep(...flattened(run, [result]))),
  filter_map: visiting((run, _, result, keep) => run.branch(result, () => keep(result))),
  "filter select find_all": selected,
  reject: visiting((run, item, result, keep) =>
    run.branch(
      result,
      () => NIL,
      () => keep(item),
    ),
  ),
  "find detect": (run, self, args) => {
    const found = selected(run, self, args);
    return found && (atEnd(0)(run, found, args) ?? run.derive(found));
  },
  "some any any?": quantifier(true, (found) => found),
  "none?": quantifier(true, not),
  "every all all?": quantifier(false, not),
  "includes include? contains has member? key? has_key?": (run, self, args) =>
    self.type === "opaque" ? undefined : run.verdict(contains(run, self, argument(args, 0)), self, ...args.values),
  "reduce inject": (run, self, args) => {
    const target = functionIn(args);
    const start = args.values.find((value) => value !== target);
    if (!target || !start) return undefined;
    const sum = list([start]);
    forEach(run, run.items(self), (item) => {
      run.write(sum.items, [apply(run, target, [run.items(sum)[0] ?? NIL, item], args)]);
      return NIL;
    });
    return run.items(sum)[0];
  },
  "sum max": (run, self, args) => (self.type === "list" ? total(run, mapped(run, self, args) ?? self) : undefined),
  "length size len .length .size": lengthOf,
  count: (run, self, args) => (args.values.length > 0 ? undefined : lengthOf(run, selected(run, self, args) ?? self)),
  "empty? is_empty": (run, self) => {
    if (self.type === "opaque") return undefined;
    return self.type === "literal"
      ? operate(run, "==", self, literal(""))
      : run.verdict(not(run.hasItems(run.items(self))), self);
  },
  "flat flatten": (run, self) => (self.type === "list" ? list(flattened(run, run.items(self))) : undefined),
  compact: (run, self) => (self.type === "list" ? list(run.items(self).filter((item) => !isNil(item))) : undefined),
  "copy dup clone to_a to_vec sort sort_by sorted toSorted uniq reverse exclude": (run, self) =>
    self.type === "list"
      ? list(run.items(self))
      : self.type === "opaque"
        ? undefined
        : callMethod(run, self, "merge", { values: [], at: run.call.at }),
  "freeze iter into_iter copied cloned": (_, self) => self,
  "is_a? kind_of?": (run, self, args) => isInstance(run, self, argument(args, 0)),
  join: (run, self, { values: [separator] }) =>
    self.type === "list" ? joinItemsWith(run, self, stringOf(separator) ?? "") : undefined,
};

export function isInstance(run: Run, value: Value, type: Value): Value {
  const names = flattened(run, [type]).map((one) =>
    one.type === "bag" ? one.lineage[0] : one.type === "opaque" ? one.path?.split(".").at(-1) : undefined,
  );
  if (value.type === "opaque" || names.includes(undefined)) return run.derive(value);
  const own =
    value.type === "list"
      ? ["list", "tuple", "Array", "Sequence"]
      : stringOf(value) !== undefined
        ? ["str", "String"]
        : value.type === "bag"
          ? value.lineage
          : [];
  if (names.some((name) => own.includes(name ?? ""))) return TRUE;
  return names.every((name) => /^(list|tuple|Array|str|String)$/.test(name ?? "")) ? FALSE : run.derive(value);
}
