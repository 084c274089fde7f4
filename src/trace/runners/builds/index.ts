import type { Reader, Readers } from "../../call.ts";
import { activity } from "../../trace.ts";
import { traceAnt } from "./ant.ts";
import { traceBazel } from "./bazel.ts";
import { traceCtest } from "./cmake/ctest.ts";
import { traceCmake, traceNinja } from "./cmake/index.ts";
import { traceDotnet, traceMsbuild } from "./dotnet.ts";
import { traceGradle } from "./gradle/index.ts";
import { traceMaven } from "./maven/index.ts";
import { traceMeson } from "./meson.ts";
import { traceSbt } from "./sbt.ts";
import { traceXcodebuild } from "./xcodebuild.ts";

/** These write the files that a build starts from, and check none of the code. */
const AUTOTOOLS = [
  "configure",
  "autoreconf",
  "autoconf",
  "autoheader",
  "automake",
  "aclocal",
  "libtoolize",
  "glibtoolize",
];

const prepareBuild: Reader = (call) => activity("provision", call.program);

export const buildReaders: Readers = {
  ...Object.fromEntries(AUTOTOOLS.map((program) => [program, prepareBuild])),
  ant: traceAnt,
  bazel: traceBazel,
  bazelisk: traceBazel,
  cmake: traceCmake,
  cpack: (call) => call.check({ tool: "cpack", kind: "package" }),
  ctest: traceCtest,
  dotnet: traceDotnet,
  gradle: traceGradle,
  gradlew: traceGradle,
  meson: traceMeson,
  MSBuild: traceMsbuild,
  msbuild: traceMsbuild,
  mvn: traceMaven,
  mvnd: traceMaven,
  mvnw: traceMaven,
  ninja: traceNinja,
  sbt: traceSbt,
  sbtn: traceSbt,
  xcodebuild: traceXcodebuild,
};
