import { code } from "../audit/wording.ts";
import { InputError } from "../repo/errors.ts";
import type { Link, LinkName, LinkState, Verdict } from "./result.ts";

export const link = (name: LinkName, state: LinkState, detail: string): Link => ({ name, state, detail });

export const shortId = (id: string): string => code(id.slice(0, 12));

/** These can contradict the chain, and it is whole without them. */
const SUPPORTING: readonly LinkName[] = ["countersignature", "release"];

export function verdictOn(links: readonly Link[]): Verdict {
  if (links.some(({ state }) => state === "contradicted")) return "contradicted";
  return links.every(({ name, state }) => state === "verified" || SUPPORTING.includes(name))
    ? "verified"
    : "inconclusive";
}

/** What a server has to say, or why it cannot be had. That leaves a link open, and the rest of the answer standing. */
export async function orReason<Answer extends object | undefined>(
  ask: () => Promise<Answer>,
): Promise<Answer | string> {
  try {
    return await ask();
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
