import type { Data } from "../../../../repo/data.ts";
import { quoteForShell } from "../../../arguments.ts";
import { Unknown } from "../../../value.ts";
import { BASE, CORE, envSection, type Line, type ToxConfig } from "./config.ts";

/** The INI section for a path of TOML keys such as `tool.tox.env.lint`. */
function sectionAt(path: readonly string[]): string {
  const [table, name] = path.filter((key) => key !== "tool" && key !== "tox");
  return table === "env" && name !== undefined ? envSection(name) : table === "env_run_base" ? BASE : (table ?? CORE);
}

/**
 * A value in the notation of tox.ini, so that both formats share one substitution.
 * https://tox.wiki/en/latest/config.html#substitutions
 */
function toNotation(value: Data | undefined, quote: (text: string) => string): string {
  if (!value) return "";
  const text = value.text();
  if (text !== undefined) return /^\{posargs\b[^]*\}$/.test(text) ? text : quote(text);
  if (value.isList)
    return value
      .items()
      .map((item) => toNotation(item, quote))
      .join(" ");
  const field = (key: string): string | undefined => value.get(key)?.text();
  const fallback = toNotation(value.get("default"), quote);
  switch (field("replace")) {
    case "posargs":
      return `{posargs:${fallback}}`;
    case "env":
      return `{env:${field("name")}:${fallback}}`;
    case "ref": {
      const path = value.get("of")?.texts() ?? ["env", field("env") ?? "", field("key") ?? ""];
      return `{[${sectionAt(path.slice(0, -1))}]${path.at(-1)}}`;
    }
    default:
      return Unknown.input;
  }
}

const asIs = (text: string): string => text;

/** `{ product = [...] }` and its parts as a generative name. */
function toGenerativeName(value: Data): string {
  const product = value.get("product");
  if (product) return product.items().map(toGenerativeName).join("-");
  if (value.isList) return `{${value.texts().join(",")}}`;
  const [prefix, start = "", stop = ""] = ["prefix", "start", "stop"].map((key) => value.get(key)?.text());
  return prefix === undefined ? toNotation(value, asIs) : `${prefix}{${start}-${stop}}`;
}

/** tox.toml, or `[tool.tox]` in pyproject.toml. */
export class TomlConfig implements ToxConfig {
  readonly sections: ReadonlySet<string>;

  constructor(private readonly root: Data) {
    this.sections = new Set(root.get("env")?.keys());
  }

  lines(section: string, key: string): Line[] | undefined {
    const setting = this.setting(section, key);
    if (!setting) return undefined;
    if (key.startsWith("commands")) {
      return setting.items().map((command) => ({ text: toNotation(command, quoteForShell), at: command.at }));
    }
    if (setting.isMap && !setting.get("replace")) {
      return setting.entries().map(([name, value]) => ({
        text: `${name} = ${value.isList ? value.texts().join(",") : toNotation(value, asIs)}`,
        at: value.at,
      }));
    }
    return setting.items().map((item) => ({ text: toGenerativeName(item), at: item.at }));
  }

  placeOf(section: string, key: string) {
    return this.setting(section, key)?.at;
  }

  private setting(section: string, key: string): Data | undefined {
    const path = section.startsWith(`${BASE}:`)
      ? ["env", section.slice(BASE.length + 1)]
      : section === CORE
        ? []
        : [section === BASE ? "env_run_base" : section];
    return this.root.get(...path, key) ?? this.root.get(...path, key.replaceAll("_", ""));
  }
}
