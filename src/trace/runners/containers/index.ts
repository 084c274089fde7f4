import type { Reader, Readers } from "../../call.ts";
import defer * as compose from "./compose.ts";
import defer * as docker from "./docker.ts";

const traceDocker: Reader = (call) => docker.traceDocker(call);

const traceComposeProgram: Reader = (call) => compose.traceCompose(call, call.args);

export const containerReaders: Readers = {
  docker: traceDocker,
  "docker-compose": traceComposeProgram,
  nerdctl: traceDocker,
  podman: traceDocker,
  "podman-compose": traceComposeProgram,
};
