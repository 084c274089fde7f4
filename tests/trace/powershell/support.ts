import { traceStep } from "../../support/trace.ts";

export const GITHUB_PWSH = { language: "powershell", stopsOnCmdletError: true, exitsWithLastCode: true };

export const tracePwsh = (script, files = {}, options = {}) =>
  traceStep(script, files, { interpreter: GITHUB_PWSH, os: "windows", ...options });
