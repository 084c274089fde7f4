import { describe, expect, test } from "vitest";
import { requirePrograms } from "../../../support/programs.ts";
import { runForReal } from "../../../support/real-run.ts";
import { fates, traceStep } from "../../../support/trace.ts";
import { traced } from "../cases.ts";

const plugin = (artifact, rest) => `<plugin><artifactId>${artifact}</artifactId>${rest}</plugin>`;
const pom = (rest = "", plugins = "", name = "a") =>
  `<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>${name}</artifactId><version>1</version>
  ${rest}<build><plugins>${plugins}</plugins></build></project>`;

/** Debian's libsurefire-java and its kin hold these plugins, which lets Maven run offline. `mh_install` shows that they are there. */
const OFFLINE = "mvn -q -o -Dmaven.repo.local=/usr/share/maven-repo";

function project({ properties = "", surefire = "", profiles = "", config } = {}) {
  const plugins = [
    plugin("maven-resources-plugin", "<version>3.3.0</version>"),
    plugin("maven-compiler-plugin", "<version>3.10.1</version>"),
    plugin("maven-surefire-plugin", `<version>2.22.3</version><configuration>${surefire}</configuration>`),
  ];
  return {
    "pom.xml": pom(`<properties>${properties}</properties><profiles>${profiles}</profiles>`, plugins.join("")),
    "src/test/java/ATest.java": `public class ATest { public void testIt() throws Exception {
      if (new ProcessBuilder("pytest").start().waitFor() != 0) throw new AssertionError(); } }`,
    ...(config && { ".mvn/maven.config": config }),
  };
}

const IGNORE = "<maven.test.failure.ignore>true</maven.test.failure.ignore>";

const CASES = [
  { args: "test", settings: {}, expected: "gates" },
  { args: "test", settings: { properties: IGNORE }, expected: "lost verdict-off" },
  { args: "test -Dmaven.test.failure.ignore=false", settings: { properties: IGNORE }, expected: "gates" },
  { args: "test -DskipTests", settings: { surefire: "<skipTests>false</skipTests>" }, expected: "gates" },
  { args: "test", settings: { config: "-DskipTests" }, expected: "never_runs skipped" },
  {
    args: "test -Pci",
    settings: { profiles: `<profile><id>ci</id><properties>${IGNORE}</properties></profile>` },
    expected: "lost verdict-off",
  },
  { args: "test -fn", settings: {}, expected: "lost verdict-off" },
];

describe.for(CASES)("mvn $args with $settings", ({ args, settings, expected }) => {
  test("traced", () => {
    const checks = traceStep(`${OFFLINE} ${args}`, project(settings)).checks.filter(({ kind }) => kind === "test");
    expect(fates({ checks })).toEqual([`mvn ${expected}`]);
  });

  test("run", (context) => {
    requirePrograms(context, "mvn", "mh_install");
    const { outcome, log } = runForReal(`${OFFLINE} ${args}`.split(" "), project(settings), {
      env: { JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" },
    });
    expect({ outcome, log }).toEqual({ outcome: expected.split(" ")[0], log });
  });
});

const bound = (artifact, goals, configuration = "") => ({
  "pom.xml": pom(
    "",
    plugin(
      artifact,
      `<configuration>${configuration}</configuration><executions><execution><goals>${goals.map((goal) => `<goal>${goal}</goal>`).join("")}</goals></execution></executions>`,
    ),
  ),
});
const reactor = (setting) => ({
  "pom.xml": pom("<modules><module>b</module><module>c</module></modules>"),
  "b/pom.xml": pom(`<parent><artifactId>a</artifactId></parent><properties>${setting}</properties>`, "", "b"),
  "c/pom.xml": pom("", "", "c"),
});
const BOTH = ["mvn gates", "mvn gates"];

traced("Maven", [
  ["./mvnw -B install -DskipTests", project(), ["mvn gates"]],
  ["mvn verify -Dmaven.test.skip=true", project(), ["mvn gates", "mvn never_runs skipped"]],
  ["mvn install", project({ surefire: "<skip>true</skip>" }), ["mvn gates", "mvn never_runs skipped"]],
  ["mvn deploy -DskipTests; mvn dependency:go-offline versions:set; mvn -v", project(), []],
  ["mvn test", bound("maven-checkstyle-plugin", ["check"]), BOTH],
  ["mvn verify", bound("maven-checkstyle-plugin", ["check"]), [...BOTH, "checkstyle gates"]],
  ["mvn verify -Dcheckstyle.skip", bound("maven-checkstyle-plugin", ["check"]), BOTH],
  [
    "mvn checkstyle:check",
    bound("maven-checkstyle-plugin", [], "<failOnViolation>false</failOnViolation>"),
    ["checkstyle lost verdict-off"],
  ],
  ["mvn verify", bound("maven-failsafe-plugin", ["integration-test"]), [...BOTH, "failsafe lost status-dropped"]],
  ["mvn verify", bound("maven-failsafe-plugin", ["integration-test", "verify"]), [...BOTH, "failsafe gates"]],
  ["mvn spotless:apply", project(), ["spotless lost rewrites"]],
  ["mvn test", reactor(IGNORE), [...BOTH, "mvn lost verdict-off"]],
  ["mvn test -pl :c", reactor(IGNORE), BOTH],
  ["mvn test", reactor("<skipTests>true</skipTests>"), BOTH],
  ["mvn exec:exec", project(), ["mvn untraced unknown-task"]],
  ["mvn test", {}, ["mvn untraced missing-file"]],
  ["mvn test", { "pom.xml": "<project><build></project>" }, ["mvn untraced unreadable-file"]],
]);
