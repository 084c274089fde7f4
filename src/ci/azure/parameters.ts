import type { Data } from "../../repo/data.ts";
import { isKnown, Unknown } from "../../trace/value.ts";
import { isOn, withValue } from "../common/data.ts";
import { entryNamed } from "./values.ts";

/** A parameter takes its declared type. One that has none is a string, which makes `false` a true value. */
function typed(value: Data, type: string | undefined): Data {
  const text = value.text();
  if (text === undefined || !isKnown(text)) return value;
  if (type === "boolean") return withValue(value, isOn(value));
  return typeof value.value === "string" || type === "number" || type === "object" ? value : withValue(value, text);
}

/** Whether whoever starts a run is offered a real choice: a switch, a list of options or an empty box. */
const isChoice = (declaration: Data): boolean =>
  declaration.get("type")?.text() === "boolean" ||
  declaration.get("values") !== undefined ||
  declaration.get("default")?.text()?.trim() === "";

/** The `parameters` context of a file. `declared` is a list of declarations, or in the older form a map of defaults. */
export function bindParameters(root: Data, given: Data | undefined, areChosen: () => boolean): Data {
  const declared = root.get("parameters");
  const values = new Map<string, Data>();
  if (declared?.isList) {
    for (const declaration of declared.items()) {
      const name = declaration.get("name")?.text() ?? "";
      const value = entryNamed(given, name) ?? declaration.get("default");
      const isOpen = !value || (isChoice(declaration) && areChosen());
      values.set(name, isOpen ? withValue(declaration, Unknown.input) : typed(value, declaration.get("type")?.text()));
    }
  } else {
    for (const [name, value] of [...(declared?.entries() ?? []), ...(given?.entries() ?? [])]) {
      values.set(name, typed(entryNamed(given, name) ?? value, undefined));
    }
  }
  return withValue(declared ?? root, values);
}
