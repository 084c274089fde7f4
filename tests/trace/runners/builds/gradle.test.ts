import { traced, tracedAndRun } from "../cases.ts";

const gradle = (text, name = "build.gradle") => ({ [name]: text });
const COMPILES = "gradle gates";
const twoProjects = (text) => ({ "settings.gradle": "include 'a',\n ':b'", "a/build.gradle": text });

traced("Gradle", [
  ["./gradlew build", gradle(""), [COMPILES, COMPILES, "gradle gates"]],
  ["gradle check -x test", gradle("plugins { id 'checkstyle' }"), [COMPILES, "checkstyle gates"]],
  ["gradle test -x test", gradle(""), ["gradle never_runs skipped", "gradle never_runs skipped"]],
  ["gradle test --dry-run", gradle(""), ["gradle never_runs skipped", "gradle never_runs skipped"]],
  ["gradle test", gradle("test {\n  ignoreFailures = true\n}"), [COMPILES, "gradle lost verdict-off"]],
  [
    "gradle test",
    gradle("tasks.withType<Test> { ignoreFailures = true }", "build.gradle.kts"),
    [COMPILES, "gradle lost verdict-off"],
  ],
  ["gradle test", gradle("test.enabled = false"), [COMPILES, "gradle never_runs skipped"]],
  ["gradle test", gradle("test { onlyIf { false } }"), [COMPILES, "gradle never_runs skipped"]],
  [
    "gradle test",
    gradle("test { if (ci) { ignoreFailures = true } }"),
    [COMPILES, "gradle untraced depends-on-unknown"],
  ],
  [
    "gradle test",
    gradle("// test.enabled = false\ntest { reports { html.enabled = false } }\npmd { ignoreFailures = true }"),
    [COMPILES, "gradle gates"],
  ],
  ["gradle :a:test", twoProjects("test.ignoreFailures = true"), [COMPILES, "gradle lost verdict-off"]],
  ["gradle :b:test", twoProjects("test.ignoreFailures = true"), [COMPILES, "gradle gates"]],
  ["gradle ci", gradle("task e2e(type: Test)\ntask ci {\n dependsOn 'e2e', 'ci'\n}"), [COMPILES, "gradle gates"]],
  [
    "gradle py",
    gradle("tasks.register('py', Exec) {\n commandLine 'pytest'\n ignoreExitValue true\n}"),
    ["pytest lost ignored"],
  ],
  ["gradle own", gradle("task own { doLast { work() } }"), ["gradle untraced unsupported-syntax"]],
  ["gradle spotlessApply publish", gradle(""), ["spotless lost rewrites"]],
]);

const tested = (setting) => ({
  "build.gradle": `plugins { id 'java' }
    dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
    ${setting}`,
  "src/test/java/ATest.java": `public class ATest { @org.junit.Test public void passes() throws Exception {
    org.junit.Assert.assertEquals(0, new ProcessBuilder("pytest").start().waitFor()); } }`,
});

tracedAndRun(
  ["gradle"],
  [
    ["a failing test", "gradle --offline --no-daemon check", tested(""), "gates"],
    ["ignoreFailures", "gradle --offline --no-daemon check", tested("test.ignoreFailures = true"), "lost verdict-off"],
  ],
  'export GRADLE_USER_HOME="$HOME"',
);
