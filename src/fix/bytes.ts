import { type Edit, inOrder } from "./edit.ts";

const BYTE_ORDER_MARK = Buffer.from("\uFEFF");
const [CR, LF] = [0x0d, 0x0a];

const decoder = new TextDecoder();

/** The length that these bytes have as a `Repo` gives them: no byte-order mark, LF line ends, bad bytes replaced. */
const textLength = (bytes: Buffer): number => decoder.decode(bytes).replaceAll("\r\n", "\n").length;

/** The longest run of bytes from the start that gives no more than `offset` characters. */
function byteOffset(bytes: Buffer, offset: number): number {
  let low = bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  let high = bytes.length;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (textLength(bytes.subarray(0, middle)) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** How the line at this place ends; for a last line that does not, how the one before it does. */
function lineEndNear(bytes: Buffer, at: number): string {
  const next = bytes.indexOf(LF, at);
  return bytes[(next < 0 ? bytes.lastIndexOf(LF) : next) - 1] === CR ? "\r\n" : "\n";
}

/** Carries edits of a file's text over to its bytes. Every byte outside them stays as it is. */
export function editBytes(bytes: Buffer, edits: readonly Edit[]): Buffer {
  const parts: Buffer[] = [];
  let done = 0;
  for (const { pos, end, text } of inOrder(edits)) {
    const start = byteOffset(bytes, pos);
    parts.push(bytes.subarray(done, start), Buffer.from(text.replaceAll("\n", lineEndNear(bytes, start))));
    done = byteOffset(bytes, end);
  }
  return Buffer.concat([...parts, bytes.subarray(done)]);
}
