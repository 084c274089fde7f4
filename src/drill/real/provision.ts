import type { Mount, Provision } from "../../sandbox/index.ts";
import type { Bench } from "../bench/index.ts";
import type { Target } from "../targets.ts";

const CARGO_TARGET = "/tmp/cargo-target";
const GO_CACHE = "/groundwire/go-cache";

/**
 * What a real tool needs besides its dependencies. Go's cache goes by content, so all runs share it. Cargo's goes by
 * file times, and would hand one trial's defect to the next, so only the clean run keeps what it builds.
 */
export function provisionOf(bench: Bench, { step, index, check }: Target, root: string, isClean: boolean): Provision {
  const built = bench.cache(`cargo-${step.edge.id.replace(/\W/g, "-").slice(-64)}-${index}`);
  const cargo: Mount = { from: built, at: CARGO_TARGET, access: isClean ? "write" : "scratch" };
  const canShare = isClean || bench.sandbox.abilities.tree === "overlay";
  // CI would have installed the Python package under test.
  const sources = [...new Set([check.cwd, root])].flatMap((folder) => [`${folder}/src`, folder]);
  return {
    mounts: [{ from: bench.cache("go"), at: GO_CACHE, access: "write" }, ...(canShare ? [cargo] : [])],
    env: {
      GOCACHE: GO_CACHE,
      CARGO_TARGET_DIR: CARGO_TARGET,
      ...(check.kind === "test" && { GROUNDWIRE_SOURCES: sources.join(":") }),
    },
  };
}
