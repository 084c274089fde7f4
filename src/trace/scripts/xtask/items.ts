import { NO_PIECE, named, part, type Piece } from "../lezer.ts";

/** A declaration or an element of a list, with the text of the attributes before it. */
export interface Attributed {
  readonly piece: Piece;
  readonly attributes: string;
}

/** A script is read as it is compiled for Unix, outside its own tests. */
const NOT_COMPILED = /#\[cfg\((test|windows|not\(unix\)|target_os = "windows")\)\]/;

/** The pieces between punctuation that are compiled, each with its attributes. */
export function attributed(pieces: readonly Piece[]): Attributed[] {
  const found: Attributed[] = [];
  let attributes = "";
  for (const piece of pieces.flatMap((one) => (one.name === "AttributeItem" ? one.parts : [one]))) {
    if (piece.name === "Attribute") attributes += piece.text;
    else if (!/^([,;()[\]{}]|Vis|InnerAttribute)$/.test(piece.name)) {
      if (!NOT_COMPILED.test(attributes)) found.push({ piece, attributes });
      attributes = "";
    }
  }
  return found;
}

export interface Field {
  /** A position, for a field without a name. */
  readonly name: string;
  readonly type: string;
  readonly attributes: string;
}

/** A struct, an enum or one of an enum's variants. */
export interface Shape {
  readonly name: string;
  readonly attributes: string;
  readonly fields: readonly Field[];
  readonly variants: readonly Shape[];
}

export function shapeOf({ piece, attributes }: Attributed): Shape {
  const list = named(piece, "FieldDeclarationList") ?? named(piece, "OrderedFieldDeclarationList") ?? NO_PIECE;
  const fields = attributed(list.parts).map((field, index) => {
    const name = named(field.piece, "FieldIdentifier")?.text;
    return {
      name: name ?? String(index),
      type: (name === undefined ? field.piece : part(field.piece, -1)).text,
      attributes: field.attributes,
    };
  });
  const name = (named(piece, "TypeIdentifier") ?? named(piece, "Identifier"))?.text ?? "";
  return { name, attributes, fields, variants: attributed(named(piece, "EnumVariantList")?.parts ?? []).map(shapeOf) };
}

/** The type that an `impl` block is for, without its path or parameters. */
export function implementedType(piece: Piece): string {
  const type = piece.parts.findLast(({ name }) => name.includes("Type")) ?? NO_PIECE;
  return type.text.replace(/<.*/s, "");
}
