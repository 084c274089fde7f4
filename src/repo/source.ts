export interface Location {
  readonly path: string;
  readonly line: number;
}

/** Text that knows where each of its characters was written, however it was cut out, unfolded or filled in. */
export interface Source {
  readonly text: string;
  locate(offset: number): Location;
}

/** The index of the last element that is at most `value`, in an ascending list that starts at or below it. */
function floorIndex(ascending: readonly number[], value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function fileSource(path: string, text: string): Source {
  let lineStarts: number[] | undefined;
  return {
    text,
    locate(offset) {
      if (!lineStarts) {
        lineStarts = [0];
        for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lineStarts.push(at + 1);
      }
      return { path, line: floorIndex(lineStarts, offset) + 1 };
    },
  };
}

/** Text that was put together at run time: all of it is placed at one line. */
export const sourceAt = (text: string, at: Location): Source => ({ text, locate: () => at });

export const sliceSource = (source: Source, start: number, end?: number): Source => ({
  text: source.text.slice(start, end),
  locate: (offset) => source.locate(start + offset),
});

export function joinSources(parts: readonly Source[], separator = ""): Source {
  const starts: number[] = [];
  let length = 0;
  for (const part of parts) {
    starts.push(length);
    length += part.text.length + separator.length;
  }
  return {
    text: parts.map((part) => part.text).join(separator),
    locate(offset) {
      const index = floorIndex(starts, offset);
      const part = parts[index];
      if (!part) throw new RangeError("an empty source has no locations");
      return part.locate(Math.max(0, Math.min(offset - (starts[index] ?? 0), part.text.length - 1)));
    },
  };
}

/** Replaces each match of a global pattern. What is put in is placed where the match stood. */
export function replaceInSource(source: Source, pattern: RegExp, replace: (match: RegExpExecArray) => string): Source {
  const parts: Source[] = [];
  let done = 0;
  for (const match of source.text.matchAll(pattern)) {
    parts.push(sliceSource(source, done, match.index), {
      text: replace(match),
      locate: () => source.locate(match.index),
    });
    done = match.index + match[0].length;
  }
  return parts.length === 0 ? source : joinSources([...parts, sliceSource(source, done)]);
}

const isBlank = (character: string | undefined): boolean =>
  character === " " || character === "\n" || character === "\t";

const isNumericEscape = (text: string, at: number): boolean =>
  text[at] === "\\" && /^[uUx][\da-fA-F]{2}/.test(text.slice(at + 1, at + 4));

/**
 * The decoded value of a string written at `start` to `end` of a file. Decoding folds and removes white space and
 * drops quotes and escapes, but keeps the other characters in order, so the two are aligned by walking both.
 */
export function decodedSource(value: string, file: Source, start: number, end: number): Source {
  let origins: Uint32Array | undefined;
  const align = (): Uint32Array => {
    const found = new Uint32Array(value.length + 1);
    let raw = start;
    for (let index = 0; index < value.length; index++) {
      const character = value[index];
      if (!isBlank(character)) {
        let next = raw;
        // A character written as an escape, such as \u00e9, stands where the escape does.
        while (next < end && file.text[next] !== character && !isNumericEscape(file.text, next)) next++;
        if (next < end) raw = next + 1;
      }
      found[index] = Math.max(start, raw - 1);
    }
    found[value.length] = Math.max(start, raw - 1);
    return found;
  };
  return {
    text: value,
    locate: (offset) => file.locate((origins ??= align())[Math.min(offset, value.length)] ?? start),
  };
}

export const sameLocation = (a: Location, b: Location): boolean => a.line === b.line && a.path === b.path;

export const formatLocation = (at: Location): string => `${at.path}:${at.line}`;
