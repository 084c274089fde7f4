import { execFileSync } from "node:child_process";

const SETTINGS = [
  "user.name=test",
  "user.email=test@example.com",
  "commit.gpgsign=false",
  "init.defaultBranch=main",
].flatMap((setting) => ["-c", setting]);

export const git = (folder, ...args) =>
  execFileSync("git", ["-C", folder, ...SETTINGS, ...args], { encoding: "utf8", stdio: "pipe" }).trim();

/** Commits everything in a folder, making it a repository first if need be, and gives the commit's id. */
export function commitAll(folder, message = "Change") {
  git(folder, "init");
  git(folder, "add", "--all");
  git(folder, "commit", "--allow-empty", "--message", message);
  return git(folder, "rev-parse", "HEAD");
}
