import { InvalidArgumentError } from "commander";

/** Reads a flag's count or number of seconds. A timer holds little more than two million seconds. */
export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 999999.");
  return Number(text);
}
