import type { Action } from "../entry.ts";

const REFERENCE = "https://learn.microsoft.com/azure/devops/pipelines/tasks/reference";

export const azureTasks: readonly Action[] = [
  {
    role: "provision",
    uses: [
      "azure:{checkout,cache,cachebeta,use*,*tool,*installer,*authenticate,nugetrestore,install*,azurekeyvault,condaenvironment}",
      "azure:{downloadsecurefile,extractfiles,archivefiles,replacetokens,filetransform,codeql3000init,sonar*prepare}",
    ],
  },
  {
    role: "transport",
    builds: true,
    uses: ["azure:{download,downloadbuild,downloadbuildartifacts,downloadpipelineartifact}"],
  },
  {
    role: "transport",
    uses: [
      "azure:{publish,publishbuildartifacts,publishpipelineartifact,1es.publishpipelineartifact,getpackage,copyfiles}",
      "azure:{downloadpackage,downloadgithubrelease,universalpackages,azurefilecopy,copyfilesoverssh,ftpupload}",
    ],
  },
  {
    role: "publish",
    uses: [
      "azure:{azurewebapp*,azurermwebappdeployment,azurefunctionapp*,azurestaticwebapp,azurecontainerapps,azureappservice*}",
      "azure:{azureresource*,kubernetes,kubernetesmanifest,helmdeploy,sqlazuredacpacdeployment,githubrelease,publishsymbols}",
      "azure:{esrpcodesigning,esrprelease,appcenterdistribute,androidsigning,ssh}",
    ],
  },
  {
    role: "report",
    uses: [
      "azure:{publishcodecoverageresults,reportgenerator,componentgovernancecomponentdetection,codeql3000finalize}",
      "azure:{sonar*analyze,sonar*publish,advancedsecurity-*,credscan,policheck,binskim,publishsecurityanalysislogs}",
    ],
  },
  { role: "bookkeeping", uses: ["azure:{deletefiles,delay,githubcomment,gitversion/*,manualvalidation}"] },
  {
    uses: ["azure:publishtestresults"],
    role: "report",
    switches: [{ when: ["with:failtaskonfailedtests"], role: "read-reports" }],
  },
  {
    uses: ["azure:nugetcommand"],
    role: "provision",
    switches: [{ when: ["with:command=push|pack"], role: "publish" }],
  },
  {
    uses: ["azure:npm"],
    runs: [
      { command: "npm {customcommand}", when: ["with:command=custom"], cwd: "{workingdir}" },
      { command: "npm {command|install}", unless: ["with:command=custom"], cwd: "{workingdir}" },
    ],
  },
  { uses: ["azure:yarn"], runs: [{ command: "yarn {arguments}", cwd: "{projectdirectory}" }] },
  {
    uses: ["azure:dotnetcorecli"],
    switches: [{ when: ["with:command=push"], role: "publish" }],
    runs: [
      { command: "dotnet {custom} {projects} {arguments}", when: ["with:command=custom"], cwd: "{workingdirectory}" },
      {
        command: "dotnet {command|build} {projects} {arguments}",
        unless: ["with:command=custom"],
        cwd: "{workingdirectory}",
      },
    ],
  },
  { uses: ["azure:maven"], runs: [{ command: "mvn -f {mavenpomfile|pom.xml} {options} {goals|package}" }] },
  { uses: ["azure:gradle"], runs: [{ command: "gradle {options} {tasks|build}", cwd: "{workingdirectory}" }] },
  {
    uses: ["azure:go"],
    runs: [
      { command: "go {customcommand} {arguments}", when: ["with:command=custom"], cwd: "{workingdirectory}" },
      { command: "go {command|get} {arguments}", unless: ["with:command=custom"], cwd: "{workingdirectory}" },
    ],
  },
  { uses: ["azure:cmake"], runs: [{ command: "cmake {cmakeargs}", cwd: "{workingdirectory|build}" }] },
  { uses: ["azure:xcode"], runs: [{ command: "xcodebuild {actions|build}" }] },
  { uses: ["azure:{vsbuild,msbuild}"], tool: "msbuild", kind: "compile", docs: `${REFERENCE}/vsbuild-v1` },
  { uses: ["azure:vstest"], tool: "vstest", kind: "test", docs: `${REFERENCE}/vstest-v2` },
  {
    uses: ["azure:docker"],
    tool: "docker",
    kind: "package",
    docs: `${REFERENCE}/docker-v2`,
    switches: [
      { when: ["with:command=login|logout|start|stop"], role: "provision" },
      { unless: ["with:command=build|build an image"], role: "publish" },
    ],
  },
];
