import type { Location } from "../../../../repo/source.ts";
import { Arguments } from "../../../arguments.ts";
import type { Call } from "../../../call.ts";
import { splitAssignment, splitWords } from "../../common/words.ts";

const VALUED = `-D --define -P --activate-profiles -f --file -pl --projects -s --settings -gs --global-settings -t
  --toolchains -gt --global-toolchains -T --threads -rf --resume-from -l --log-file -b --builder`.split(/\s+/);

export interface Setting {
  readonly value: string;
  readonly at: Location;
  /** As it is written, for a message. */
  readonly shown: string;
  /** It is this run's choice, made on the command line or by a profile, and not the project's standing setting. */
  readonly isChoice: boolean;
}

/** `-DskipTests` and `-Pci` have their value attached. */
const parse = (words: readonly string[]): Arguments =>
  new Arguments(
    words.flatMap((word) => (/^-[DP]./.test(word) ? [word.slice(0, 2), word.slice(2)] : word)),
    { valued: VALUED, longSingleDash: true },
  );

/** Maven's options from all of their sources. https://maven.apache.org/configure.html */
export class CommandLine {
  readonly given: Arguments;
  /** Weakest first. */
  private readonly sources: { args: Arguments; at: Location; isChoice: boolean }[] = [];
  private readonly properties = new Map<string, Setting>();

  constructor(call: Call) {
    this.given = parse(call.args);
    for (const name of [".mvn/jvm.config", ".mvn/maven.config"]) {
      const path = call.findUp(name);
      const file = path === undefined ? undefined : call.source(path);
      for (const { 0: line, index } of file?.text.matchAll(/^[^#\n].*/gm) ?? []) {
        this.sources.push({ args: parse(splitWords(line)), at: file?.locate(index) ?? call.at, isChoice: false });
      }
    }
    const inherited = ["MAVEN_OPTS", "MAVEN_ARGS"].map((name) => parse(splitWords(call.env.get(name) ?? "")));
    this.sources.push(...[...inherited, this.given].map((args) => ({ args, at: call.at, isChoice: true })));
    for (const { args, at, isChoice } of this.sources) {
      for (const definition of args.values("-D", "--define")) {
        const [name, value = "true"] = splitAssignment(definition);
        this.properties.set(name, { value, at, shown: `-D${definition}`, isChoice });
      }
    }
  }

  property(name: string): Setting | undefined {
    return this.properties.get(name);
  }

  /** The items of options that take a list separated by commas. */
  list(...names: readonly string[]): string[] {
    return this.sources
      .flatMap(({ args }) => args.values(...names))
      .flatMap((list) => list.split(",").map((item) => item.trim()));
  }

  placeOf(...names: readonly string[]): Location | undefined {
    return this.sources.findLast(({ args }) => args.has(...names))?.at;
  }
}
