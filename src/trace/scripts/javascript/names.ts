import { isBuiltin } from "node:module";
import { once } from "../../../collections.ts";
import { Unknown } from "../../value.ts";
import { isKnownClient } from "../engine/libraries.ts";
import { FOREIGN } from "../engine/values.ts";

const GLOBAL =
  /^([A-Z]\w*|%\w+|console|context|global(This)?|performance|crypto|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|atob|btoa|(set|clear)(Timeout|Interval|Immediate)|argv|sleep|echo|[\uFDD0-\uFDD8]+)$/;

const FAMILY =
  /^(@(actions|clack|inquirer|manypkg|changesets|iarna|npmcli|std)\/|(lodash|conventional|remark|rehype|mdast|unist|csv|ansi|cli|strip|escape|p)([.-]|$))/;

/** Packages that compute, format, pack or wait, and are no check in themselves. */
const harmlessPackages = once(
  () =>
    new Set(
      `chalk picocolors kleur colors colorette yoctocolors ansis ora consola debug listr2 prompts enquirer inquirer table
      markdown-table strip-ansi dedent pretty-bytes pretty-ms filesize gzip-size semver yaml js-yaml toml smol-toml json5
      jsonc-parser ini dotenv minimist mri arg meow yargs commander glob fast-glob globby tinyglobby fdir minimatch
      picomatch micromatch ignore find-up pathe rimraf mkdirp del cpy tmp tempy tar archiver adm-zip jszip extract-zip which
      gray-matter front-matter marked markdown-it unified cheerio handlebars mustache ejs xml2js fast-xml-parser diff
      magic-string dayjs moment date-fns luxon uuid nanoid ramda underscore es-toolkit change-case zod execa zx
      shelljs simple-git form-data wait-on get-port tree-kill ci-info sharp prettier ajv ajv-formats acorn typescript @babel/parser @babel/traverse @babel/types`.split(
        /\s+/,
      ),
    ),
);

/** Packages that report on the repository's files, and leave the verdict to their caller. */
const isAnalyser = (name: string): boolean =>
  /^(eslint|stylelint|markdownlint|publint|madge|dependency-cruiser|license-checker|linkinator|ts-morph|@arethetypeswrong\/core)$/.test(
    name,
  );

/** What a page shows is the product's, and a step in a browser may also fail by itself. */
const drivesBrowser = (name: string): boolean => /^(playwright|puppeteer)(-core|-chromium)?$/.test(name);

export function originOfLibrary(name: string): string {
  if (GLOBAL.test(name) || harmlessPackages().has(name) || FAMILY.test(name)) return Unknown.input;
  if (isBuiltin(name) || isKnownClient(`${name}.`)) return Unknown.input;
  if (isAnalyser(name)) return Unknown.repository;
  return drivesBrowser(name) ? FOREIGN + Unknown.product : FOREIGN;
}
