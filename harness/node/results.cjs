// Writes what happened as the lines of JSON that `admit` reads.
const { appendFileSync } = require("node:fs");
const { stripVTControlCharacters } = require("node:util");

const RESULTS = `${process.env.GROUNDWIRE_OUT}/results.jsonl`;
const FRAME = /^ +at (?:async )?(?:(.*?) \()?(.*?):(\d+):\d+\)?$/;

exports.emit = (event) => appendFileSync(RESULTS, `${JSON.stringify(event)}\n`);

/** `text` is an error as V8 prints it: its name, its message, and its stack from the inside out. */
exports.describe = (phase, text) => {
  const lines = stripVTControlCharacters(text).split("\n");
  const frames = lines.flatMap((line) => {
    const [, name = "", file, number] = FRAME.exec(line) ?? [];
    return file ? { file, line: Number(number), function: name.replace(/^.*\.| \[as .*/g, "") } : [];
  });
  const message = lines.filter((line) => !/^ +at /.test(line)).join("\n");
  return { phase, exception: /^\w*/.exec(message)[0], message, frames: frames.reverse() };
};

/** Some libraries make the stack before they set the message. */
exports.textOf = (error) =>
  typeof error?.stack === "string" && error.stack.includes(error.message)
    ? error.stack
    : `${error?.name ?? "Error"}: ${error?.message ?? error}\n${error?.stack ?? ""}`;
