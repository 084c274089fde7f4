import { joinSources, sliceSource, type Source } from "../../../repo/source.ts";

export interface Instruction {
  /** In upper case. */
  readonly name: string;
  /** Leading options such as `--from=build`. */
  readonly flags: readonly string[];
  /** The rest, with its continuation lines and here-documents. */
  readonly body: Source;
}

export interface Stage {
  readonly from: string;
  readonly name: string | undefined;
  readonly instructions: Instruction[];
}

export interface Dockerfile {
  /** The `ARG`s before the first stage. */
  readonly preamble: readonly Instruction[];
  readonly stages: readonly Stage[];
}

const isSkipped = (line: Source): boolean => /^\s*(#|$)/.test(line.text);

function* readInstructions(file: Source): Generator<Instruction> {
  const lines = [...file.text.matchAll(/^.*$/gm)]
    .map(({ 0: text, index }) => sliceSource(file, index, index + text.length))
    .reverse();
  for (let first = lines.pop(); first; first = lines.pop()) {
    if (isSkipped(first)) continue;
    const parts: Source[] = [];
    for (let line: Source | undefined = first; line; line = lines.pop()) {
      if (isSkipped(line)) continue;
      const backslash = line.text.search(/\\\s*$/);
      parts.push(backslash < 0 ? line : sliceSource(line, 0, backslash));
      if (backslash < 0) break;
    }
    const head = joinSources(parts);
    const whole = [head];
    for (const [, delimiter] of head.text.matchAll(/(?<!<)<<-?["']?([A-Za-z_]\w*)/g)) {
      for (let line = lines.pop(); line; line = line.text.trim() === delimiter ? undefined : lines.pop())
        whole.push(line);
    }
    const [opening = "", name = "", flags = ""] = /^\s*(\w+)((?:\s+--\S+)*)\s*/.exec(head.text) ?? [];
    yield {
      name: name.toUpperCase(),
      flags: flags.match(/\S+/g) ?? [],
      body: sliceSource(joinSources(whole, "\n"), opening.length),
    };
  }
}

/** https://docs.docker.com/reference/dockerfile/ */
export function parseDockerfile(file: Source): Dockerfile {
  const preamble: Instruction[] = [];
  const stages: Stage[] = [];
  for (const instruction of readInstructions(file)) {
    const [from = "", , name] = instruction.body.text.split(/\s+/);
    if (instruction.name === "FROM") stages.push({ from, name: name?.toLowerCase(), instructions: [] });
    else (stages.at(-1)?.instructions ?? preamble).push(instruction);
  }
  return { preamble, stages };
}

/** The words of an instruction in its JSON form; undefined in its shell form. */
export function execForm({ body }: Instruction): string[] | undefined {
  if (!body.text.startsWith("[")) return undefined;
  try {
    const words: unknown = JSON.parse(body.text);
    return Array.isArray(words) ? words.map(String) : undefined;
  } catch {
    return undefined;
  }
}
