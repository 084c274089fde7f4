import type { Os } from "../../call.ts";
import { activity } from "../../trace.ts";
import { emit } from "../state.ts";
import { reshaped, unknownFrom } from "../values.ts";
import { checkCmdlets } from "./checks.ts";
import type { Cmdlet } from "./cmdlet.ts";
import { controlCmdlets } from "./control.ts";
import { fileCmdlets } from "./files.ts";
import { ALIASES, PLUMBING, type Plumbing, WINDOWS_ALIASES } from "./plumbing.ts";

const plumbing =
  ({ role, gives }: Plumbing): Cmdlet =>
  (run, state, { name, args, input, at }) => {
    run.note(state, activity(role, name), at, name);
    const sources = input ?? args.map(({ value = null }) => value);
    if (gives === "nothing" || (gives === "reshaped" && sources.length === 0)) return [state];
    return [emit(state, gives === "reshaped" ? reshaped(sources) : unknownFrom(sources))];
  };

let cmdlets: ReadonlyMap<string, Cmdlet> | undefined;

function allCmdlets(): ReadonlyMap<string, Cmdlet> {
  const plain = PLUMBING.flatMap((group) => group.names.split(/\s+/).map((name) => [name, plumbing(group)] as const));
  return new Map([...plain, ...Object.entries({ ...controlCmdlets, ...fileCmdlets, ...checkCmdlets })]);
}

export function findCmdlet(written: string, os: Os | undefined): Cmdlet | undefined {
  const name = written.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, "");
  const isUnix = os === "linux" || os === "macos";
  return (cmdlets ??= allCmdlets()).get(ALIASES[name] ?? (isUnix ? undefined : WINDOWS_ALIASES[name]) ?? name);
}
