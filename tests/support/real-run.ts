import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  }
}

/** Calls `use` with a scratch folder that holds `files`, and removes it afterwards. */
export function withFolder(files, use) {
  const root = mkdtempSync(join(tmpdir(), "groundwire-test-"));
  try {
    writeFiles(root, files);
    return use(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/**
 * Really runs `argv` in a scratch repository, with stand-ins first on PATH: `failing` exits 1 and each of `passing`
 * exits 0. Says what became of the failure, in the tracer's words.
 */
export function runForReal(argv, files, { failing = "pytest", passing = ["ruff", "mypy"], env = {} } = {}) {
  return withFolder({}, (root) => {
    const reached = join(root, "reached");
    const standIns = Object.fromEntries(passing.map((tool) => [tool, "#!/bin/sh\nexit 0\n"]));
    if (failing) standIns[failing] = `#!/bin/sh\n: > '${reached}'\nexit 1\n`;
    writeFiles(join(root, "bin"), standIns);
    mkdirSync(join(root, "repo"));
    writeFiles(join(root, "repo"), files);
    const done = spawnSync(argv[0], argv.slice(1), {
      cwd: join(root, "repo"),
      env: { ...process.env, CI: "true", PATH: join(root, "bin") + delimiter + process.env.PATH, ...env },
      encoding: "utf8",
      timeout: 100_000,
    });
    if (done.error) throw done.error;
    const ending = done.status === 0 ? "lost" : "gates";
    const notReached = done.status === 0 ? "never_runs" : "fails_without_it";
    return { outcome: existsSync(reached) ? ending : notReached, log: done.stdout + done.stderr };
  });
}
