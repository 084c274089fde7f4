import { execFile } from "node:child_process";
import { constants, mkdirSync, openSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";

/** Where the sandbox sees the channel's folder. Named pipes work on a read-only mount. */
const CHANNEL = "/groundwire/channel";
const MAX_QUESTION_LENGTH = 16 * 1024 * 1024;

/**
 * Bash for the other end. `ask WORD...` leaves the reply in `$answer`. One byte in `turn` is the right to speak, and a
 * process that died while it held that would silence all the others.
 */
export const ASK = `ask() {
  trap '' TERM INT
  read -r -N 1 _ < ${CHANNEL}/turn
  printf '%s\\0' "$#" "$@" > ${CHANNEL}/questions
  IFS= read -r -d '' answer < ${CHANNEL}/answers
  echo > ${CHANNEL}/turn
  trap - TERM INT
}`;

export interface Channel {
  readonly mount: { readonly from: string; readonly at: string };
  close(): void;
}

/** A pipe forgets what it held once nothing has it open, so one folder serves many sandboxes in turn. */
export async function makePipes(folder: string): Promise<string> {
  mkdirSync(folder);
  await promisify(execFile)("mkfifo", ["-m", "666", "turn", "questions", "answers"], { cwd: folder });
  return folder;
}

/** Lets processes in a sandbox put questions to `answer`, one at a time. */
export function openChannel(
  folder: string,
  answer: (words: string[]) => string | Promise<string>,
  onError: (error: unknown) => void,
): Channel {
  // Open at both ends, a pipe neither blocks whoever opens it nor ends when they close it.
  const open = (name: string, readable: boolean): Socket =>
    new Socket({ fd: openSync(join(folder, name), constants.O_RDWR), readable, writable: !readable });
  const [turn, questions, answers] = [open("turn", false), open("questions", true), open("answers", false)];

  let unread = "";
  questions.setEncoding("utf8").on("data", (text: string) => {
    unread += text;
    const [length, ...words] = unread.split("\0");
    if (unread.length > MAX_QUESTION_LENGTH) questions.pause();
    if (words.length <= Number(length)) return;
    unread = "";
    Promise.resolve(words.slice(0, -1))
      .then(answer)
      .then((reply) => answers.destroyed || answers.write(`${reply.replaceAll("\0", "")}\0`))
      .catch(onError);
  });
  turn.write("\n");
  return {
    mount: { from: folder, at: CHANNEL },
    close() {
      for (const pipe of [turn, questions, answers]) pipe.destroy();
    },
  };
}
