import { dirname, parse, resolve } from "node:path";
import * as v from "valibot";
import { conform, describeIssue } from "../repo/conform.ts";
import { InputError } from "../repo/errors.ts";
import { requireVersion } from "../repo/format-version.ts";
import { readUserFile } from "../repo/user-file.ts";
import { parseYaml } from "../repo/yaml.ts";

export const SPEC_VERSION = 1;

const Text = v.pipe(v.string("must be text; write it in quotes"), v.regex(/\S/, "must not be empty"));
const Word = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));
const Texts = v.optional(v.array(Text));
const Count = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(999_999));
const Pointer = v.pipe(v.string(), v.regex(/^\/(result|events)(\/|$)/, "must start with /result or /events"));
const orSingle = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(
    v.unknown(),
    v.transform((value): unknown[] => [value].flat()),
    v.array(item),
    v.nonEmpty("must not be empty"),
  );

const Designated = v.strictObject({
  message: v.optional(Text),
  test: v.optional(Text),
  exception: v.optional(Text),
  at: v.optional(Text),
  stack: Texts,
});

const Corruption = v.strictObject({
  name: Text,
  set: v.optional(v.record(Pointer, v.unknown())),
  remove: v.optional(v.array(Pointer)),
});

/** What a row can say for itself, and the spec for all its rows. */
const CLAIM = {
  command: v.optional(orSingle(Word)),
  variables: v.optional(v.record(v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/, "is no variable's name")), Word)),
  expect: v.optional(v.lazy((value) => (typeof value === "object" ? Designated : Text))),
  tests: Texts,
  controls: Texts,
  values: v.optional(v.record(Pointer, v.unknown())),
  corruptions: v.optional(v.array(Corruption)),
};

const SpecSchema = v.strictObject({
  version: v.literal(SPEC_VERSION),
  name: v.optional(Text),
  family: v.optional(Text),
  material: v.optional(v.picklist(["development", "held-out"]), "development"),
  level: v.optional(v.picklist(["in-process", "out-of-process"]), "in-process"),
  repo: v.optional(Text, "."),
  baseline: Text,
  repair: Text,
  oracle: v.strictObject({ from: Text, paths: orSingle(Text) }),
  env: v.optional(Text),
  prepare: v.optional(v.boolean(), true),
  junit: Texts,
  product: Texts,
  tripwires: Texts,
  repeats: v.optional(v.pipe(Count, v.minValue(2)), 3),
  allowRefused: v.optional(v.boolean(), false),
  provenance: v.optional(v.boolean(), false),
  limits: v.optional(
    v.partial(v.strictObject({ seconds: Count, memoryMiB: Count, tasks: Count, diskMiB: Count, outputMiB: Count })),
  ),
  ...CLAIM,
  rows: v.optional(
    v.pipe(v.array(v.strictObject({ name: Text, control: v.optional(v.boolean()), ...CLAIM })), v.nonEmpty()),
  ),
});

/** A spec as it is written. */
export type SpecInput = v.InferInput<typeof SpecSchema>;
export type Level = v.InferOutput<typeof SpecSchema>["level"];
export type Designated = v.InferOutput<typeof Designated>;
export type Corruption = v.InferOutput<typeof Corruption>;

export interface Row {
  readonly name: string;
  readonly command: readonly string[];
  readonly variables: Readonly<Record<string, string>>;
  /** The failure that the baseline must show. A control row has none, and must pass on both sides. */
  readonly expect: Designated | undefined;
  readonly tests: readonly string[];
  readonly controls: readonly string[];
  readonly values: Readonly<Record<string, unknown>>;
  readonly corruptions: readonly Corruption[];
}

export interface Spec extends Omit<v.InferOutput<typeof SpecSchema>, keyof typeof CLAIM | "rows"> {
  readonly rows: readonly Row[];
  /** What its relative paths start from. */
  readonly folder: string;
  /** Its file holds the expected values, and so must reach no sandbox. */
  readonly file?: string;
}

function complete(parsed: v.InferOutput<typeof SpecSchema>, folder: string, origin: string): Spec {
  const { command, variables, expect, tests, controls, values, corruptions = [], rows, ...rest } = parsed;
  const refuse = (fault: string): never => {
    throw new InputError(origin + fault);
  };
  const completed = (rows ?? [{ name: "main" }]).map((row): Row => {
    const where = rows ? `row "${row.name}": ` : "";
    const stated = row.expect ?? expect;
    const designated = typeof stated === "string" ? { message: stated } : stated;
    const own = { ...values, ...row.values };
    if (rest.level === "in-process" && !row.control && !designated?.message)
      refuse(`${where}\`expect\` must give the message with which the baseline fails`);
    if (rest.level === "out-of-process" && !row.control && !Object.hasOwn(own, designated?.test ?? ""))
      refuse(`${where}\`expect.test\` must name the one of \`values\` that the baseline gets wrong`);
    if (rest.level === "in-process" && (Object.keys(own).length > 0 || row.corruptions || corruptions.length > 0))
      refuse(`${where}\`values\` and \`corruptions\` need \`level: out-of-process\``);
    return {
      name: row.name,
      command: row.command ?? command ?? refuse(`${where}\`command\` is missing`),
      variables: { ...variables, ...row.variables },
      expect: row.control ? undefined : designated,
      tests: row.tests ?? (row.control ? [] : (tests ?? [])),
      controls: row.controls ?? controls ?? [],
      values: own,
      corruptions: [...corruptions, ...(row.corruptions ?? [])],
    };
  });
  if (new Set(completed.map(({ name }) => name)).size < completed.length) refuse("two rows have one name");
  if (completed.every((row) => !row.expect)) refuse("every row is a control, so nothing would be shown");
  return { ...rest, repo: resolve(folder, rest.repo), rows: completed, folder };
}

/** @throws InputError that names the field at fault. */
export function specFrom(input: SpecInput, folder = "."): Spec {
  const parsed = v.safeParse(SpecSchema, input);
  if (!parsed.success) throw new InputError(describeIssue(parsed.issues[0]));
  return complete(parsed.output, resolve(folder), "");
}

/** Reads a spec in YAML or JSON. Its paths start at its own folder. */
export function readSpec(path: string): Spec {
  const data = readUserFile(path, parseYaml);
  requireVersion(data, SPEC_VERSION);
  const file = resolve(path);
  const spec = complete(conform(SpecSchema, data), dirname(file), `${path}: `);
  return { ...spec, name: spec.name ?? parse(path).name, file };
}
