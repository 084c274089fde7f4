import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Calls `use` with an empty folder, and removes it afterwards. It can be mounted, yet its parent keeps other users out. */
export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const parent = mkdtempSync(join(realpathSync(tmpdir()), "groundwire-"));
  const remove = (): void => rmSync(parent, { recursive: true, force: true });
  process.setMaxListeners(process.getMaxListeners() + 1).once("exit", remove);
  try {
    const folder = join(parent, "scratch");
    mkdirSync(folder);
    return await use(folder);
  } finally {
    process.off("exit", remove).setMaxListeners(process.getMaxListeners() - 1);
    remove();
  }
}
