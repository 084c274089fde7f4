import { expect, test } from "vitest";
import { chains, traceStep } from "../../../support/trace.ts";
import { traced } from "../cases.ts";

const SCRIPT = { "ci/test.sh": "#!/bin/sh\npytest\necho done\n" };
const image = (rest) => ({
  ...SCRIPT,
  Dockerfile: `FROM python AS base\nRUN setup || true\nWORKDIR /app\nCOPY . .\n${rest}\n`,
});
const BUILT = "docker gates";

traced("docker run", [
  ["docker run --rm -it -e A=1 --network host python:3.12 pytest", {}, ["pytest gates"]],
  ['docker run -v "$PWD:/src" -w /src debian ci/test.sh', SCRIPT, ["pytest lost sequence"]],
  ['podman run --mount "type=bind,src=$PWD/ci,dst=/ci" debian /ci/test.sh', SCRIPT, ["pytest lost sequence"]],
  ["docker run -e T=pytest --entrypoint sh x -c '$T | cat'", {}, ["pytest lost pipe"]],
  ["T=mypy; export T; docker run x sh -c '${T:-pytest}'", {}, ["pytest gates"]],
  ["docker run -d postgres; docker ps; docker push x; docker image prune", {}, []],
  ["docker run koalaman/shellcheck:stable ci/test.sh", SCRIPT, ["shellcheck gates"]],
  ["docker run someone/thing --flag", {}, ["docker untraced outside-repository"]],
  ['docker run -d --name c -v "$PWD:/s" -w /s x; docker exec c ci/test.sh', SCRIPT, ["pytest lost sequence"]],
  ["docker build -t x .; docker run x:latest", image('CMD ["ci/test.sh"]'), [BUILT, "pytest lost sequence"]],
  ["docker build -t x .; docker run x --version", image('ENTRYPOINT ["/bin/server"]'), [BUILT, "server gates"]],
]);

const STAGES = image("FROM base AS test\nRUN pytest\nFROM base");

traced("docker build", [
  ["docker build .", image("RUN frobnicate && \\\n # why\n  pytest || true"), [BUILT, "pytest lost or-fallback"]],
  ["docker build .", image("RUN <<END\npytest\ntrue\nEND"), [BUILT, "pytest lost sequence"]],
  ["docker build .", image('SHELL ["bash", "-o", "pipefail", "-c"]\nRUN pytest | cat'), [BUILT, "pytest gates"]],
  ["docker build --build-arg T=pytest .", image("ARG T=true\nRUN $T"), [BUILT, "pytest gates"]],
  ["docker build .", STAGES, [BUILT, "pytest never_runs unreachable"]],
  ["DOCKER_BUILDKIT=0 docker build .", STAGES, [BUILT, "pytest gates"]],
  ["docker build --target base .", STAGES, [BUILT]],
  [
    "docker build .",
    image("FROM base AS test\nRUN pytest\nFROM base\nCOPY --from=test /app/log ."),
    [BUILT, "pytest gates"],
  ],
  ["docker buildx build --target test .", STAGES, [BUILT, "pytest gates"]],
  ["docker buildx build --push .", image(""), []],
]);

const compose = (more = "") => ({
  ...image(""),
  "compose.yaml": `services:\n  db:\n    image: postgres\n  tests:\n    build: .\n    command: \${T:-pytest}\n${more}`,
});

traced("docker compose", [
  ["docker compose up", compose(), ["pytest lost status-dropped"]],
  ["docker-compose up --exit-code-from tests", compose(), ["pytest gates"]],
  ["docker compose up --abort-on-container-exit", compose(), ["pytest gates"]],
  ["docker compose up --exit-code-from db", compose(), ["pytest lost status-dropped"]],
  ["docker compose up -d; docker compose down", compose(), []],
  ["docker compose up", compose("    profiles: [ci]"), []],
  ["docker compose run --rm tests ci/test.sh", compose(), ["pytest lost sequence"]],
  ["docker compose exec -T tests mypy .", compose(), ["mypy gates"]],
  ["docker compose run -d tests", compose(), ["pytest lost background"]],
  ["docker compose up -d tests", compose(), ["pytest lost background"]],
  ["docker compose up -d db", compose(), []],
  ["docker compose exec -d tests mypy .", compose(), ["mypy lost background"]],
  ["docker run --detach python pytest", {}, ["pytest lost background"]],
  ["docker compose build", compose(), [BUILT]],
  ["docker compose run tests", {}, ["docker untraced missing-file"]],
]);

test("a RUN line's hop is the line of its command", () => {
  expect(chains(traceStep("docker build .", image("RUN true && \\\n  pytest")))).toEqual([
    "step:1",
    "step:1 > Dockerfile:6",
  ]);
});
