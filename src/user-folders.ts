import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

const PLACES = {
  settings: { variable: "XDG_CONFIG_HOME", underHome: ".config", onWindows: "APPDATA" },
  state: { variable: "XDG_STATE_HOME", underHome: ".local/state", onWindows: "LOCALAPPDATA" },
  cache: { variable: "XDG_CACHE_HOME", underHome: ".cache", onWindows: "LOCALAPPDATA" },
} as const;

/** A path in the user's own folder for groundwire's settings, state or cache. Nothing is created. */
export function userPath(kind: keyof typeof PLACES, ...parts: readonly string[]): string {
  const { variable, underHome, onWindows } = PLACES[kind];
  // The XDG specification has a relative path ignored. It would also lead into whatever repository is being read.
  const chosen = process.env[variable];
  if (chosen && isAbsolute(chosen)) return join(chosen, "groundwire", ...parts);
  const appData = process.platform === "win32" ? process.env[onWindows] : undefined;
  return appData ? join(appData, "groundwire", kind, ...parts) : join(homedir(), underHome, "groundwire", ...parts);
}
