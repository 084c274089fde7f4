import { InvalidArgumentError } from "commander";

const upTo =
  (most: number) =>
  (text: string): number => {
    if (!/^[1-9]\d*$/.test(text) || Number(text) > most)
      throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
    return Number(text);
  };

/** Reads a flag's count or number of seconds. A timer holds little more than two million seconds. */
export const wholeNumber = upTo(999_999);

export const largeNumber = upTo(999_999_999);

/** Gathers the values of a flag that is given several times. */
export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];
