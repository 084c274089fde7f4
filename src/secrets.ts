export interface Secret {
  readonly kind: string;
  /** Offsets into the text. */
  readonly start: number;
  readonly end: number;
  /** Its own form shows what it is. Otherwise only its place does, and it may be a test's made-up password. */
  readonly certain: boolean;
}

/** Credentials that their issuers give a recognisable form. */
const FORMS: Readonly<Record<string, RegExp>> = {
  "private key":
    /-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----|$)/dg,
  "GitHub token": /\b(?:gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,})/dg,
  "GitLab token": /\bgl(?:pat|dt|rt|ptt|cbt)-[\w.-]{20,}/dg,
  "AWS access key": /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/dg,
  "Google key": /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{30,})/dg,
  "model provider's key": /(?<![\w-])(?:sk-(?=[\w-]{0,80}[A-Z\d])[\w-]{20,}|(?:hf|gsk)_[A-Za-z\d]{30,})/dg,
  "Slack token": /\b(?:xox[abeprs]|xapp)-[\w-]{10,}/dg,
  "Stripe key": /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/dg,
  "registry token": /\b(?:npm_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}|rubygems_[a-f\d]{48}|dckr_pat_[\w-]{20,})/dg,
  "service token": /\b(?:SG\.[\w-]{20,}\.[\w-]{20,}|hv[sb]\.[\w-]{24,}|do[opr]_v1_[a-f\d]{64}|sq[apu]_[a-f\d]{40})/dg,
  "age key": /\bAGE-SECRET-KEY-1[A-Z\d]{50,}/dg,
  "JSON web token": /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/dg,
  "webhook address": /\b(?:hooks\.slack\.com\/\w+|discord(?:app)?\.com\/api\/webhooks)\/(?<value>[\w/-]{16,})/dg,
};

const NAME = String.raw`(?:secret|token|passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd|auth|pat|dsn)|credentials?|(?:api|access|account|private|signing|license|deploy|encryption|master|secret)[_-]?key|_key)(?:[_-](?:base|base64|b64|value|\d+))?`;
/** A literal value. One that starts with `$`, `%`, `<` or a bracket refers to a secret that is kept elsewhere. */
const VALUE = String.raw`(?:(?<quote>["'])(?<quoted>(?![$%<{])(?:(?!\k<quote>).){4,})\k<quote>|(?<value>(?![-$%<{[(|>=*&])[^\s"'\x60]{4,}))`;

/** Places where a credential is written, whatever its form. */
const PLACES: Readonly<Record<string, RegExp>> = {
  "password in an address": /:\/\/[^\s/:@]{0,200}:(?<value>(?![$%{])[^\s/]{1,200})@/dg,
  "token in an address": /:\/\/(?<value>[\w-]{20,200})[@:]/dg,
  "signature in an address": /[?&](?:sig|key|X-Amz-Signature)=(?<value>[\w%+/=-]{12,})/dgi,
  "authorization header": /\b(?:Bearer|Basic|Authorization: *token) +(?<value>(?![a-z]+\b)[\w.~+/=-]{8,})/dg,
  "assigned secret": new RegExp(String.raw`${NAME}["'\]]{0,2}[ \t]{0,40}(?:[:?]?=|=>|:)[ \t]{0,40}${VALUE}`, "dgi"),
  "secret option": new RegExp(String.raw`(?<!\S)--?[\w-]{0,40}?${NAME} +${VALUE}`, "dgi"),
  "login password": new RegExp(String.raw`\b(?:login|sshpass|mysql\w{0,8})\b.{0,200}? -p *${VALUE}`, "dg"),
  "user's password": /(?<!\S)(?:-u|--user)[ =]["']?[^\s:$]{1,80}:(?<value>(?![$%])[^\s"']{4,})/dg,
};

/** Settings that stand where a secret might: `id-token: write`, `persist-credentials: false`. */
const KEYWORD = /^(?:true|false|null|none|read|write|inherit|required|string|undefined)\W*$/i;

/** A pattern runs out of stack on a word of some megabytes, so a text is searched in windows that overlap. */
const WINDOW = 512 * 1024;
const OVERLAP = 32 * 1024;

function* matches(text: string, patterns: typeof FORMS, certain: boolean): Generator<Secret> {
  for (let offset = 0; offset < text.length; offset += WINDOW - OVERLAP) {
    const part = text.slice(offset, offset + WINDOW);
    for (const [kind, pattern] of Object.entries(patterns))
      for (const { indices } of part.matchAll(pattern)) {
        const [start = 0, end = 0] = indices?.groups?.quoted ?? indices?.groups?.value ?? indices?.[0] ?? [];
        if (!KEYWORD.test(part.slice(start, end))) yield { kind, start: offset + start, end: offset + end, certain };
      }
  }
}

/** The credentials in a text, in order. Where two overlap they are one. */
export function findSecrets(text: string): Secret[] {
  const found: Secret[] = [];
  for (const next of [...matches(text, FORMS, true), ...matches(text, PLACES, false)].sort(
    (a, b) => a.start - b.start,
  )) {
    const last = found.at(-1);
    if (!last || last.end <= next.start) found.push(next);
    else
      found[found.length - 1] = {
        ...(last.certain ? last : next),
        start: last.start,
        end: Math.max(last.end, next.end),
      };
  }
  return found;
}

export const MASK = "[masked]";

/** The text with its credentials, and any `known` values, hidden. Every line keeps its number. */
export function maskSecrets(text: string, known: readonly string[] = []): string {
  const hide = (secret: string): string => secret.replaceAll(/[^\r\n]+/g, MASK);
  let masked = "";
  let done = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(done, start) + hide(text.slice(start, end));
    done = end;
  }
  return known.filter(Boolean).reduce((rest, value) => rest.replaceAll(value, hide), masked + text.slice(done));
}
