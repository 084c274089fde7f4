import { traced, tracedAndRun } from "../cases.ts";

const lists = (rest) => ({ "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)\nproject(x NONE)\n${rest}\n` });
const TEST = "add_test(NAME t COMMAND pytest)";
const ENABLED = lists(`enable_testing()\n${TEST}`);

tracedAndRun(
  ["ctest", "cmake", "make"],
  [
    ["the build folder", "cmake -B b; ctest --test-dir b", ENABLED, "gates"],
    ["the test target", "mkdir b; cd b; cmake ..; cmake --build . --target test", ENABLED, "gates"],
    ["the source folder", "cmake -B b; ctest", ENABLED, "never_runs no-input"],
    ["testing not enabled", "cmake -B b; cd b; ctest", lists(TEST), "never_runs no-input"],
    [
      "BUILD_TESTING",
      "cmake -B b -DBUILD_TESTING=OFF; cd b; ctest",
      lists(`include(CTest)\n${TEST}`),
      "never_runs no-input",
    ],
    [
      "a custom target",
      "cmake -B b; cmake --build b -t t",
      lists("add_custom_target(t COMMAND pytest COMMAND ruff check)"),
      "gates",
    ],
    [
      "a fallback",
      "cmake -B b; cmake --build b -t t",
      lists("find_program(P pytest)\nadd_custom_target(t ${P} || true)"),
      "lost or-fallback",
    ],
  ],
);

tracedAndRun(
  ["meson", "ninja"],
  [
    [
      "test",
      "meson setup b; ninja -C b test",
      { "meson.build": "project('x')\ntest('t', find_program('pytest'))" },
      "gates",
    ],
  ],
);

const PRESETS = JSON.stringify({
  configurePresets: [
    { name: "base", binaryDir: "${sourceDir}/out/${presetName}" },
    { name: "ci", inherits: "base" },
  ],
  buildPresets: [{ name: "ci", configurePreset: "ci" }],
  testPresets: [{ name: "ci", configurePreset: "ci" }],
  workflowPresets: [{ name: "ci", steps: ["configure", "build", "test"].map((type) => ({ type, name: "ci" })) }],
});

traced("native builds", [
  ["autoreconf -fi; ./configure; cmake -B b; cmake --install b", ENABLED, []],
  ["cmake --build b --config Release -j 4", ENABLED, ["cmake gates"]],
  ["cd dependency; cmake -B b; cmake --build b", ENABLED, []],
  ["cmake -B b; ctest --no-tests=error", ENABLED, ["ctest gates"]],
  ["cmake --workflow --preset ci", { ...ENABLED, "CMakePresets.json": PRESETS }, ["cmake gates", "ctest gates"]],
  ["ninja -C b test-all", ENABLED, ["ninja gates", "ninja untraced unknown-task"]],
  ["cmake -P check.cmake", ENABLED, ["cmake untraced unsupported-syntax"]],
  ["meson setup b; meson compile -C b; ninja -C b test", { "meson.build": "" }, ["meson gates", "meson gates"]],
]);
