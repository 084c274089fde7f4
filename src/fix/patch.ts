import { isUtf8 } from "node:buffer";

import { deflateSync } from "node:zlib";
import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import { blobId } from "../repo/hashes.ts";
import { inert } from "../report/terminal.ts";
import type { ChangedFile } from "./plan.ts";

/** The usual number of context lines, and the fewest that `git apply` takes. */
const CONTEXTS = [3, 1];

const BASE_85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BYTES_PER_LINE = 52;

/** As git writes a name: in quotes and with octal escapes, unless it is plain. */
function quoteName(name: string): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = Buffer.from(name).toString("latin1");
  return /^[\w./+@-]*$/.test(name) ? name : `"${bytes.replace(/[^\w ./+@-]/g, octal)}"`;
}

const isInert = (line: string): boolean => inert(line) === line;

/** Undefined where the lines hold what cannot be printed as it is: bad UTF-8, terminal escapes, workflow commands. */
function textHunks({ before, after }: ChangedFile, context: number): string | undefined {
  const [from, to] = [before.toString("latin1"), after.toString("latin1")];
  const options = { context, headerOptions: OMIT_HEADERS };
  const bytes = Buffer.from(createTwoFilesPatch("", "", from, to, undefined, undefined, options), "latin1");
  const hunks = bytes.toString();
  return isUtf8(bytes) && hunks.replaceAll("\t", " ").split(/\r?\n/).every(isInert) ? hunks : undefined;
}

/** A letter for the length (A is 1, z is 52), then five digits for every four bytes. */
function base85Line(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let line = BASE_85.charAt(9 + bytes.length);
  for (let at = 0; at < padded.length; at += 4)
    for (let place = 4; place >= 0; place--)
      line += BASE_85.charAt(Math.floor(padded.readUInt32BE(at) / 85 ** place) % 85);
  return line;
}

function binaryPatch({ before, after }: ChangedFile): string {
  const packed = deflateSync(after);
  const lines = [`index ${blobId(before)}..${blobId(after)}`, "GIT binary patch", `literal ${after.length}`];
  for (let at = 0; at < packed.length; at += BYTES_PER_LINE)
    lines.push(base85Line(packed.subarray(at, at + BYTES_PER_LINE)));
  return `${lines.join("\n")}\n\n`;
}

function filePatch(file: ChangedFile): string {
  const [from, to] = [quoteName(`a/${file.path}`), quoteName(`b/${file.path}`)];
  const hunks = CONTEXTS.map((context) => textHunks(file, context)).find(Boolean);
  return hunks ? `--- ${from}\n+++ ${to}\n${hunks}` : `diff --git ${from} ${to}\n${binaryPatch(file)}`;
}

/** A patch that `git apply` takes, byte for byte, and that is safe to print. */
export const renderPatch = (files: readonly ChangedFile[]): string => files.map(filePatch).join("");
