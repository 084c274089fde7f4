import type { Data } from "../../repo/data.ts";
import { joinSources, replaceInSource, sliceSource, type Source, sourceAt } from "../../repo/source.ts";
import { not, Unknown } from "../../trace/value.ts";
import { mapChildren, withText } from "../common/data.ts";
import type { Expansion } from "../common/expansion.ts";
import { evaluate, type LookUp, truthy } from "./conditions.ts";

const PLACEHOLDER = /\\<<|<<([( ]*(?:not +)?(?:parameters|pipeline|matrix)\.[^\n<>]*)>>/g;
const WHOLE = /^<<\s*([\w.-]+)\s*>>$/;
const SECTION = /(?<!\\)<<\s*([#^/])\s*([\w.-]+)\s*>>/g;

/** The values that `<< name >>` can stand for in one job, command or executor. */
export class Parameters {
  constructor(
    private readonly expansion: Expansion,
    private readonly pipeline: LookUp,
    private readonly values: ReadonlyMap<string, Data> = new Map(),
  ) {}

  readonly lookUp: LookUp = (name) =>
    name.startsWith("pipeline.") ? this.pipeline(name) : this.values.get(name)?.text();

  withMatrix(row: ReadonlyMap<string, Data>): Parameters {
    return new Parameters(
      this.expansion,
      this.pipeline,
      new Map([...row].map(([name, value]) => [`matrix.${name}`, value])),
    );
  }

  /** The parameters inside a definition that is given these arguments. */
  bind(definition: Data, given: Data | undefined): Parameters {
    const values = new Map<string, Data>();
    for (const [name, declaration] of definition.get("parameters")?.entries() ?? []) {
      const fallback = declaration.get("default");
      const value = given?.get(name) ?? (fallback && this.fill(fallback));
      if (value) values.set(`parameters.${name}`, value);
    }
    return new Parameters(this.expansion, this.pipeline, values);
  }

  fill(data: Data): Data {
    this.expansion.spend(data);
    return typeof data.value === "string" ? this.fillText(data) : mapChildren(data, (child) => this.fill(child));
  }

  private fillText(data: Data): Data {
    const text = data.text() ?? "";
    if (!text.includes("<<")) return data;
    const whole = this.values.get(WHOLE.exec(text)?.[1] ?? "");
    if (whole?.isList || whole?.isMap) return whole;
    const filled = replaceInSource(this.fillSections(data.source()), PLACEHOLDER, ([, expression]) => {
      const value = expression === undefined ? "<<" : this.textOf(expression);
      this.expansion.spend(data, value.length / 10);
      return value;
    });
    return withText(data, filled);
  }

  /** `and` and `or` may give one of their operands, where a condition only needs their truth. */
  private textOf(expression: string): string {
    return /\s(and|or)\s/.test(expression) ? Unknown.input : String(evaluate(expression, this.lookUp) ?? "");
  }

  /** `<<# name >>` keeps the text up to `<</ name >>` if the value is true, and `<<^ name >>` if it is not. */
  private fillSections(source: Source): Source {
    const parts: Source[] = [];
    const open: (boolean | undefined)[] = [];
    let done = 0;
    for (const { 0: tag, 1: sign, 2: name = "", index } of source.text.matchAll(SECTION)) {
      if (open.includes(false)) parts.push(sliceSource(source, index, index));
      else
        parts.push(
          open.includes(undefined) ? sourceAt(Unknown.input, source.locate(done)) : sliceSource(source, done, index),
        );
      const truth = truthy(evaluate(name, this.lookUp));
      if (sign === "/") open.pop();
      else open.push(sign === "#" ? truth : not(truth));
      done = index + tag.length;
    }
    return parts.length === 0 ? source : joinSources([...parts, sliceSource(source, done)]);
  }
}
