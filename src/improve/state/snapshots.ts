import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { InputError, messageOf } from "../../repo/errors.ts";

const VERSION = 1;

export interface Store<State> {
  read(): State;
  /** `change` may be called again, with what another process has written meanwhile. Undefined changes nothing. */
  update(change: (state: State) => State | undefined): State;
}

/**
 * State that many processes share, as numbered files of which the highest counts. A writer links its file in under
 * the next number, which only one can do, so there is no lock for a killed writer to leave behind. Old files are
 * emptied and never removed: a paused writer could otherwise use a number again.
 */
export class Snapshots<State extends object> implements Store<State> {
  private latest: { number: number; state: State } | undefined;

  /** @param witness Something that is only ever made after the first snapshot. */
  constructor(
    private readonly folder: string,
    private readonly format: { readonly schema: v.GenericSchema<unknown, State>; readonly empty: State },
    private readonly witness: string,
  ) {}

  read(): State {
    return this.load().state;
  }

  update(change: (state: State) => State | undefined): State {
    for (;;) {
      const { number, state: old } = this.load();
      const state = change(old);
      if (state === undefined) return old;
      if (this.publish(number + 1, JSON.stringify({ version: VERSION, ...state }, undefined, 1))) {
        if (number > 0) fs.truncateSync(this.file(number));
        this.latest = { number: number + 1, state };
        return state;
      }
    }
  }

  private file(number: number): string {
    return join(this.folder, `${number}.json`);
  }

  private load(): { number: number; state: State } {
    while (!this.latest || fs.existsSync(this.file(this.latest.number + 1))) {
      const wasUsed = fs.existsSync(this.witness);
      const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
      const number = names.reduce((most, name) => Math.max(most, Number(/^(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0);
      if (number === 0 && wasUsed) this.refuse(this.folder, "is missing");
      if (number === 0) return { number, state: this.format.empty };
      const text = fs.readFileSync(this.file(number), "utf8");
      // Once it has a successor, a file may be emptied while it is read.
      if (!fs.existsSync(this.file(number + 1))) this.latest = { number, state: this.parse(this.file(number), text) };
    }
    return this.latest;
  }

  private parse(file: string, text: string): State {
    const stored = v.safeParse(v.pipe(v.string(), v.parseJson(), v.looseObject({ version: v.number() })), text);
    if (stored.success && stored.output.version !== VERSION)
      throw new InputError(`${file} has format version ${stored.output.version}; this groundwire reads ${VERSION}`);
    const state = v.safeParse(this.format.schema, stored.success ? stored.output : undefined);
    return state.success ? state.output : this.refuse(file, "is corrupt");
  }

  private refuse(path: string, fault: string): never {
    throw new InputError(
      `the state in ${path} ${fault}, so it is not known which tasks hold a slot. Restore it; or see that no run is active, save the patches beside it, and remove the repository's state folder`,
    );
  }

  private publish(number: number, text: string): boolean {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const temporary = join(this.folder, `${randomUUID()}.new`);
    try {
      fs.writeFileSync(temporary, text, { mode: 0o600, flush: true });
      fs.linkSync(temporary, this.file(number));
    } catch (error) {
      if (fs.existsSync(this.file(number))) return false;
      throw new InputError(`the state cannot be written: ${messageOf(error)}`);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
    const folder = fs.openSync(this.folder, "r");
    fs.fsyncSync(folder);
    fs.closeSync(folder);
    return true;
  }
}
