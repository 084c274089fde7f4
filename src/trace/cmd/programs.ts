import { question } from "../assertion.ts";
import type { Reader, Readers } from "../call.ts";
import { activity, type Role } from "../trace.ts";
import { inputOf } from "../utilities/input.ts";
import { derivedFrom, Unknown } from "../value.ts";

const operands = (args: readonly string[]): string[] => args.filter((arg) => !/^\/\w{1,3}(?::|$)/.test(arg));

/** Fails if nothing matches: https://learn.microsoft.com/windows-server/administration/windows-commands/findstr */
const findstr: Reader = (call) => {
  const hasPatternSwitch = call.args.some((arg) => /^\/[cg]:/i.test(arg));
  const origins = derivedFrom(inputOf(call, operands(call.args).slice(hasPatternSwitch ? 0 : 1)));
  return question(call, origins, origins);
};

const PLUMBING: readonly (readonly [Role, string])[] = [
  ["bookkeeping", "xcopy robocopy attrib icacls takeown taskkill tasklist systeminfo ipconfig wmic chcp fsutil subst"],
  ["provision", "reg regsvr32 setx sc net netsh dism msiexec certutil tzutil bcdedit powercfg vswhere refreshenv"],
  ["provision", "vcvarsall vcvars32 vcvars64 vcvarsx86_amd64 vcvarsamd64_arm64 vcvarsarm64 VsDevCmd vsdevcmd activate"],
];

/** The programs that come with Windows and Visual Studio. */
export const windowsPrograms: Readers = {
  ...Object.fromEntries(
    PLUMBING.flatMap(([role, names]) => names.split(" ").map((name) => [name, () => activity(role, name)])),
  ),
  findstr,
  fc: (call) => call.run(["diff", ...operands(call.args)]),
  where: (call) => question(call, Unknown.input),
};
