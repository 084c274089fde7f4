import { InputError } from "../../repo/errors.ts";
import { NOTICE_VARIABLE } from "../agents/agent.ts";
import type { Forge } from "../context.ts";

const TIME_OUT_MS = 20_000;

/**
 * Posts `{"text"}`, as the incoming webhooks of Slack, Mattermost and Google Chat take it. The address is a secret, so
 * it comes from the environment and never from the repository.
 */
export function configuredNotifier(): Forge["notify"] {
  const url = process.env[NOTICE_VARIABLE];
  if (!url) return undefined;
  if (!/^https?:/.test(url) || !URL.canParse(url)) throw new InputError(`${NOTICE_VARIABLE} is not an http(s) address`);
  return (text) =>
    fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ text: text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;") }),
      redirect: "manual",
      signal: AbortSignal.timeout(TIME_OUT_MS),
    }).then(
      ({ ok, status }) => (status >= 500 ? undefined : ok),
      (error: Error) => (/ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(String(error.cause)) ? false : undefined),
    );
}
