/**
 * What JSON leaves bare and something else may act on: a terminal's controls, the marks that reorder text, and the
 * `##[name]` that a CI runner obeys anywhere in its log. All can stand only inside a string.
 */
const ACTIVE = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;

export const jsonEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const toJson = (value: object, indent = 2): string =>
  `${JSON.stringify(value, undefined, indent).replace(ACTIVE, jsonEscape)}\n`;
