import type { Action } from "../entry.ts";

export const circleciCommands: readonly Action[] = [
  {
    role: "provision",
    uses: [
      "circleci:{checkout,save_cache,restore_cache,setup_remote_docker,add_ssh_keys}",
      "circleci:*/*/{install,install-*,install_*,setup,setup-*,setup_*,*_setup,*-setup,*-login,*_login,*-cache,*_cache,initialize}",
      "circleci:circleci/go/{mod-download,load-cache,save-cache}, circleci:circleci/docker/{check,pull}, circleci:circleci/macos/*",
      "circleci:circleci/android/{create-avd,start-emulator,wait-for-emulator,accept-licenses}, circleci:circleci/terraform/init",
    ],
  },
  { role: "transport", builds: true, uses: ["circleci:attach_workspace"] },
  { role: "transport", uses: ["circleci:{persist_to_workspace,store_artifacts}, circleci:circleci/aws-s3/*"] },
  {
    role: "report",
    uses: [
      "circleci:store_test_results, circleci:{codecov/codecov,coveralls/coveralls}/upload, circleci:sonarsource/sonarcloud/scan",
    ],
  },
  {
    role: "publish",
    uses: [
      "circleci:circleci/{docker/push,aws-ecr/*,aws-ecs/*,gcp-gcr/*,heroku/*,kubernetes/*,helm/*,terraform/apply}",
    ],
  },
  { role: "bookkeeping", uses: ["circleci:circleci/{slack,jira,continuation,path-filtering}/*"] },
  { uses: ["circleci:circleci/go/test"], runs: [{ command: "go test {packages|./...}" }] },
  { uses: ["circleci:circleci/ruby/rspec-test"], runs: [{ command: "rspec {include|spec}", cwd: "{app-dir}" }] },
  { uses: ["circleci:circleci/ruby/rubocop-check"], runs: [{ command: "rubocop {check-path|.}", cwd: "{app-dir}" }] },
  { uses: ["circleci:circleci/rust/test"], runs: [{ command: "cargo test {flags}", cwd: "{working_directory}" }] },
  { uses: ["circleci:circleci/rust/build"], runs: [{ command: "cargo build {flags}", cwd: "{working_directory}" }] },
  { uses: ["circleci:circleci/rust/clippy"], runs: [{ command: "cargo clippy {flags}", cwd: "{working_directory}" }] },
  { uses: ["circleci:circleci/python/dist"], runs: [{ command: "build" }] },
  { uses: ["circleci:circleci/shellcheck/check"], runs: [{ command: "shellcheck" }] },
  { uses: ["circleci:circleci/terraform/validate"], runs: [{ command: "terraform validate" }] },
  { uses: ["circleci:circleci/terraform/plan"], runs: [{ command: "terraform plan" }] },
  {
    uses: ["circleci:circleci/docker/build"],
    tool: "docker",
    kind: "package",
    docs: "https://github.com/CircleCI-Public/docker-orb",
  },
  {
    uses: ["circleci:cypress-io/cypress/run-tests"],
    runs: [{ script: "{cypress-command|cypress run}", shell: "bash -eo pipefail" }],
  },
  {
    uses: ["circleci:snyk/snyk/scan"],
    tool: "snyk",
    kind: "security",
    docs: "https://github.com/snyk/snyk-orb",
    switches: [{ when: ["with:fail-on-issues=false"], effect: "verdict-off" }],
  },
];
