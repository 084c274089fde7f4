import { Arguments } from "../../arguments.ts";
import type { Reader } from "../../call.ts";
import { activity, allOf, type CheckKind } from "../../trace.ts";
import { buildPart } from "./part.ts";

const VALUED = `-project -workspace -scheme -target -configuration -destination -sdk -arch -derivedDataPath -archivePath
  -resultBundlePath -testPlan -xcconfig -only-testing -skip-testing`.split(/\s+/);
const WITHOUT_BUILD =
  /^-(version|help|list|show|resolvePackage|download|runFirstLaunch|license|export|create-xcframework|find)/;

const ACTIONS = new Map<string, CheckKind>([
  ["build", "compile"],
  ["build-for-testing", "compile"],
  ["analyze", "compile"],
  ["install", "compile"],
  ["archive", "package"],
  ["docbuild", "docs"],
  ["test", "test"],
  ["test-without-building", "test"],
]);

/** With no action named, xcodebuild builds. */
export const traceXcodebuild: Reader = (call) => {
  if (call.args.some((arg) => WITHOUT_BUILD.test(arg))) return activity("provision", "xcodebuild");
  const { words } = new Arguments(call.args, { valued: VALUED, longSingleDash: true });
  const asked = [...ACTIONS].filter(([action]) => words.includes(action));
  if (asked.length > 0) return allOf(asked.map(([action, kind]) => buildPart(call, "xcodebuild", kind, action)));
  return words.includes("clean")
    ? activity("bookkeeping", "xcodebuild")
    : call.check({ tool: "xcodebuild", kind: "compile" });
};
