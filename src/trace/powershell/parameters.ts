import type { Location } from "../../repo/source.ts";
import type { Parameter } from "./syntax/tree.ts";
import { itemsOf, textOf, truthOf, type Value } from "./values.ts";
import type { Answer } from "../windows/answers.ts";

/** `-Name`, `-Name:value` or a value alone. */
export interface Argument {
  readonly parameter?: string;
  readonly value?: Value;
  readonly isOneWord?: boolean;
}

/** A command about to run, with its arguments evaluated. */
export interface Invocation {
  readonly name: string;
  readonly args: readonly Argument[];
  readonly at: Location;
  /** What is piped into it. */
  readonly input?: readonly Value[];
  readonly isDotted?: boolean;
  readonly isStatusRead?: boolean;
}

/** Text from a command line, in which `-Name` and `-Name:value` are parameters. */
export function argumentFrom(word: Value): Argument {
  const [, parameter, value] = /^-([a-z_][\w-]*)(?::(.+))?$/is.exec(typeof word === "string" ? word : "") ?? [];
  if (parameter === undefined) return { value: word };
  return { parameter, value: value && /^\$(?:true|false)$/i.test(value) ? value.toLowerCase() === "$true" : value };
}

/** The arguments as a program receives them. */
export const wordsOf = (args: readonly Argument[]): string[] =>
  args.flatMap(({ parameter, value, isOneWord }) => {
    const words = itemsOf(value ?? null)
      .flatMap(itemsOf)
      .map(textOf);
    if (parameter === undefined) return isOneWord ? [words.join(",")] : words;
    return [value === undefined ? `-${parameter}` : `-${parameter}:${words.join(",")}`];
  });

const COMMON_SWITCHES = ["verbose", "debug", "whatif", "confirm"];

const COMMON_PARAMETERS: readonly Parameter[] = [
  { names: ["erroraction", "ea"] },
  { names: ["warningaction", "wa"] },
  ...COMMON_SWITCHES.map((name) => ({ names: [name], type: "switch" })),
];

/** Arguments, matched to parameters by name, by the start of a name, or by position. */
export class Bound {
  /** By each parameter's first name. */
  readonly named = new Map<string, Value>();
  /** What no parameter takes. */
  readonly rest: Value[] = [];

  /** With `dropsOthers`, a parameter that is not listed is skipped together with the value after it. */
  constructor(parameters: readonly Parameter[], args: readonly Argument[], dropsOthers = false) {
    const known = parameters.length > 0 || dropsOthers ? [...parameters, ...COMMON_PARAMETERS] : [];
    for (let index = 0; index < args.length; index++) {
      const { parameter, value } = args[index] ?? {};
      const written = parameter?.toLowerCase();
      if (written === undefined) {
        this.rest.push(value ?? null);
        continue;
      }
      const match =
        known.find(({ names }) => names.includes(written)) ??
        known.find(({ names }) => names.some((name) => name.startsWith(written)));
      if (!match && !dropsOthers) {
        this.rest.push(...wordsOf([{ parameter, value }]));
        continue;
      }
      const next = args[index + 1];
      const takesNext = value === undefined && match?.type !== "switch" && next && next.parameter === undefined;
      if (takesNext) index++;
      const given = takesNext ? next.value : value;
      this.named.set(match?.names[0] ?? written, given === undefined ? true : given);
    }
    for (const {
      names: [name = ""],
      type,
      takesRest,
    } of parameters) {
      if (this.rest.length === 0 || type === "switch" || this.named.has(name)) continue;
      this.named.set(name, takesRest ? this.rest.splice(0) : (this.rest.shift() ?? null));
    }
  }

  get(name: string): Value {
    return this.named.get(name) ?? null;
  }

  text(name: string): string {
    return textOf(this.get(name));
  }

  isOn(name: string): Answer {
    return truthOf(this.get(name));
  }
}
