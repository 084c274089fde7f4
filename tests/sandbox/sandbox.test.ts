import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findToolchains, OUT } from "../../src/sandbox/index.ts";
import { sandboxOn } from "../../src/sandbox/open.ts";
import { findProgram } from "../../src/sandbox/paths.ts";
import { requireSandbox, withTree } from "../support/sandbox.ts";

const shell = async (context, script, job = {}) =>
  (await requireSandbox(context)).run({ argv: ["sh", "-c", script], ...job });

const node = async (context, script, job = {}) =>
  (await requireSandbox(context)).run({
    argv: ["node", "-e", script],
    provisions: [await findToolchains(["node"])],
    ...job,
  });

describe("a job", () => {
  test("gives its status and both outputs, and takes input", async (context) => {
    const outcome = await shell(context, "cat /dev/stdin > /dev/stdout; echo b > /dev/stderr; exit 7", { stdin: "a" });
    expect(outcome).toMatchObject({ status: 7, stdout: "a", stderr: "b\n" });
    expect(outcome.stopped).toBeUndefined();
  });

  test("has status 127 if its program is missing", async (context) => {
    expect((await (await requireSandbox(context)).run({ argv: ["no-such-program"] })).status).toBe(127);
  });

  test("has only the variables that it was given, and an empty home", async (context) => {
    const { stdout } = await shell(context, 'env | cut -d= -f1 | sort | xargs; ls -A "$HOME"', { env: { A: "1" } });
    expect(stdout.replace(/ _\b/, "")).toBe("A HOME LANG PATH PWD SHLVL TMPDIR TZ USER\n");
  });

  test("sees neither the user's home nor another folder of the host", (context) =>
    withTree({ canary: "" }, async (folder) => {
      const { stdout } = await shell(
        context,
        `for p in '${homedir()}' '${folder}' /usr; do test -e "$p"; echo $?; done`,
      );
      expect(stdout).toBe("1\n1\n0\n");
    }));

  test("leaves no process behind", async (context) => {
    const mark = `${process.pid}.25`;
    await shell(context, `setsid sleep ${mark} & until pgrep -x sleep || ! command -v pgrep; do :; done`);
    const commands = readdirSync("/proc").map((id) => {
      try {
        return readFileSync(`/proc/${id}/cmdline`, "utf8");
      } catch {
        return "";
      }
    });
    expect(commands.filter((command) => command.includes(mark))).toEqual([]);
  });

  test("hands over regular files, and no link", async (context) => {
    const { written } = await shell(context, `cd ${OUT}; mkdir a; echo 1 > a/b; ln -s /etc/os-release c; mkfifo d`);
    expect([...written].map(([path, content]) => [path, String(content)])).toEqual([["a/b", "1\n"]]);
  });
});

describe.for(["as found", "copy"])("the tree (%s)", (mode) => {
  const open = async (context) => {
    const sandbox = await requireSandbox(context);
    return mode === "copy" ? sandboxOn(findProgram("bwrap"), { ...sandbox.abilities, tree: "copy" }) : sandbox;
  };

  test("is the job's own, and what it keeps can be read", (context) =>
    withTree({ "a/old": "old", gone: "" }, async (folder) => {
      const { status, kept } = await (
        await open(context)
      ).run({
        argv: ["sh", "-ec", "printf new >> old; rm ../gone; ln -s /etc ../etc"],
        tree: { folder },
        cwd: "a",
        keep: ["a", "gone", "etc/os-release"],
      });
      expect([status, [...kept.keys()], String(kept.get("a/old"))]).toEqual([0, ["a/old"], "oldnew"]);
      expect([readFileSync(join(folder, "a/old"), "utf8"), existsSync(join(folder, "gone"))]).toEqual(["old", true]);
    }));

  test("can have a read-only file laid over it", (context) =>
    withTree({ "it's/test": "theirs" }, (folder) =>
      withTree({ test: "ours" }, async (oracle) => {
        const { stdout } = await (
          await open(context)
        ).run({
          argv: ["sh", "-c", "cd it*; echo x > test; rm test; cat test"],
          tree: { folder },
          provisions: [{ mounts: [{ from: join(oracle, "test"), at: "it's/test" }] }],
        });
        expect(stdout).toBe("ours");
      }),
    ));
});

test("nothing is mounted through a link of the tree", (context) =>
  withTree({ file: "" }, async (folder) => {
    symlinkSync("/tmp", join(folder, "tests"));
    const provisions = [{ mounts: [{ from: join(folder, "file"), at: "tests/a" }] }];
    await expect(shell(context, "true", { tree: { folder }, provisions })).rejects.toThrow("has a link on the way");
  }));

test("a tree that is mounted for writing keeps the changes", (context) =>
  withTree({ file: "" }, async (folder) => {
    await shell(context, "echo kept > file", { tree: { folder, access: "write" } });
    expect(readFileSync(join(folder, "file"), "utf8")).toBe("kept\n");
  }));

test.for([
  ["time", "sleep 60", { seconds: 0.1 }],
  ["silence", "echo; sleep 60", { silentSeconds: 0.1 }],
  ["output", "yes", { outputMiB: 1 }],
  ["tasks", "for i in $(seq 30); do sleep 60 & done; wait", { tasks: 20 }],
  ["disk", "for i in 1 2 3; do head -c 900000 /dev/zero > /tmp/$i; done; sleep 60", { diskMiB: 1 }],
  ["memory", "for i in 1 2 3; do (a=$(yes | head -c 8000000); sleep 60; :) & done; wait", { memoryMiB: 20 }],
])("a job is stopped for %s", async ([cause, script, limits], context) => {
  expect((await shell(context, script, { limits })).stopped).toBe(cause);
});

test("a job can be cancelled", async (context) => {
  expect((await shell(context, "sleep 60", { signal: AbortSignal.timeout(100) })).stopped).toBe("cancelled");
});

describe("the network", () => {
  const knock = (port) => `require("net").connect(${port}, "127.0.0.1").on("error", () => {}).end()`;

  test.for([
    ["abort", "network", 0],
    ["deny", undefined, 0],
    ["host", undefined, 1],
  ])("%s: a swallowed connection to the host's loopback", async ([network, stopped, reached], context) => {
    let connections = 0;
    const server = createServer((socket) => socket.end(() => connections++)).listen(0, "127.0.0.1");
    await once(server, "listening");
    const outcome = await node(context, knock(server.address().port), { network });
    server.close();
    expect([outcome.stopped, connections]).toEqual([stopped, reached]);
  });

  test("a swallowed datagram stops the job at once", async (context) => {
    const server = createSocket("udp4").bind(0, "127.0.0.1");
    await once(server, "listening");
    const send = `require("dgram").createSocket("udp4").send("x", ${server.address().port}, "127.0.0.1", () => {})`;
    const outcome = await node(context, `${send}; setTimeout(() => console.log("went on"), 30000)`);
    server.close();
    expect(outcome).toMatchObject({ stopped: "network", stdout: "" });
  });

  test("a job may knock on its own server before it listens", async (context) => {
    const script = `const net = require("net");
      const server = net.createServer((socket) => { socket.end(); server.close(); console.log("served"); });
      net.connect(4000, "localhost").on("error", () => server.listen(4000, "127.0.0.1", () => ${knock(4000)}));`;
    const outcome = await node(context, script);
    expect([outcome.stopped, outcome.stdout, outcome.traffic.accepted]).toEqual([undefined, "served\n", 1]);
  });
});

test.for([
  ["python3", ["python3", "-c", "import ssl; print('works')"]],
  ["go", ["sh", "-c", "go env GOROOT > /dev/null && go list fmt > /dev/null && echo works"]],
  ["rustc", ["sh", "-c", "echo 'fn main() { println!(\"works\") }' | rustc -o /tmp/a - && /tmp/a"]],
  ["java", ["sh", "-c", "java -version && echo works"]],
  ["pwsh", ["pwsh", "-Command", "echo works"]],
])("the toolchain of %s", async ([program, argv], context) => {
  const sandbox = await requireSandbox(context, program);
  expect(await sandbox.run({ argv, provisions: [await findToolchains([program])] })).toMatchObject({
    stdout: "works\n",
  });
});
