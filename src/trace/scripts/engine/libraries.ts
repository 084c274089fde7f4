import { display, Unknown } from "../../value.ts";
import { isAmongSamples, isTestFile, isTooling } from "../entry.ts";
import type { Run } from "./run.ts";
import { type Args, type Opaque, opaque, unite, type Value } from "./values.ts";

const MODEL_SDK =
  /^(@?(openai|anthropic|OpenAI|Anthropic|RubyLLM|litellm|ollama|cohere|mistralai|groq|vertexai|langchain|llama_index|pydantic_ai|claude_agent_sdk|claude_code_sdk)|google\.(genai|generativeai)|@google\/(genai|generative-ai)|@ai-sdk\/|ai\.)/;
const MODEL_REQUEST =
  /\.((completions?|Completion|responses|messages)(\(\))?\.(create|parse|stream)|a?completion|complete|chat|ask|a?invoke|query|run(_sync)?|generate(_content|Content|Text|Object)?|streamText|send_?[mM]essage)$/;
const MODEL_ENDPOINT =
  /api\.(openai|anthropic|groq|deepseek)\.com|api\.mistral\.ai|generativelanguage\.googleapis|openrouter\.ai|models\.(github\.ai|inference\.ai)|\/chat\/completions|\/v1\/(messages|responses)\b(?!\/)|:generateContent|:11434\/api\//;

const NETWORK_CLIENT =
  /^(requests|httpx|urllib3?|aiohttp|http|https|fetch|(node|cross)-fetch|ofetch|undici|axios|got|ky|superagent|Net|URI\.open|Faraday|HTTParty|RestClient|smtplib|socket|reqwest|ureq)\b(?!\.parse)/;
/** Clients of forges, chats, clouds, registries and search services. */
const SERVICE_CLIENT =
  /^(Octokit|octokit|@octokit\/[\w-]+|@actions\/github|github3?|githubkit|gidgethub|[gG]itlab|@gitbeaker|ghapi|gql|jira|@linear|@notionhq|boto(3|core)|Aws|aws-sdk|@aws-sdk|azure|@azure|google\.(cloud|auth|oauth2)|googleapi(s|client)|@google-cloud|cloudflare|@vercel\/blob|huggingface_hub|@slack|slack(_sdk)?|Slack|discord|telegram|tweepy|twitter-api-v2|[mM]astodon|atproto|@atproto|nodemailer|sendgrid|algoliasearch|meilisearch|datadog(_api_client)?|posthog|@crowdin|pacote|libnpm\w+)\b/;
const CHANGE_REQUEST =
  /\.(post|put|patch|delete|upload|(create|update|delete|add|remove|edit|upload|put)(_\w+|[A-Z]\w+))$/;

/** The parts of an event or of an API's answer that a pull request's author sets. */
export const isAuthorsOwn = (path: string): boolean =>
  /(pull_request|pulls\.get\(\)\.data|get_pull\(\))\.(labels|get_labels|body)$|\.listLabelsOnIssue$/.test(path);

export const isKnownClient = (path: string): boolean =>
  MODEL_SDK.test(path) || NETWORK_CLIENT.test(path) || SERVICE_CLIENT.test(path);

/** The result of a parser or a schema, which raises on what it cannot take. */
export function parsed(run: Run, origin: string): Value {
  run.parses++;
  run.risks.parsed = unite(run.risks.parsed, origin);
  return opaque(origin, "%parsed");
}

/** A test or example of the product, or a client of a server that it runs, gets answers that are under test and no judge's. */
function triesProduct({ product, study }: Run): boolean {
  const { file = "", source } = study.entry;
  const isSample = isTestFile(file) || isAmongSamples(file);
  return (
    product.isLoaded && !isTooling(file) && (isSample || /\b(localhost|127\.0\.0\.1|0\.0\.0\.0)\b/.test(source.text))
  );
}

/** The origin of what a client of a model or of the network returns; undefined for any other library. */
export function callLibrary(run: Run, callee: Opaque, { values, named, at }: Args): string | undefined {
  const { path = "", origin } = callee;
  if (origin.includes(Unknown.product) || !isKnownClient(path)) return undefined;
  if (origin.includes(Unknown.model)) return Unknown.model;
  const address = [...values, ...(named ? run.entries(named, (_, value) => value) : [])]
    .map((value) => run.text(value))
    .join(" ");
  if (MODEL_SDK.test(path) ? MODEL_REQUEST.test(path) : MODEL_ENDPOINT.test(address)) {
    if (triesProduct(run)) return Unknown.product;
    run.study.seen.model ??= { path: display(path.replaceAll("()", "")), at };
    return Unknown.model;
  }
  run.risks.network = true;
  if (/\/\/(localhost|127\.0\.0\.1)\b/.test(address)) return Unknown.product;
  if (CHANGE_REQUEST.test(path))
    run.study.seen[/[cC]omment|CommitStatus|checks\./.test(path + address) ? "reports" : "publishes"] = true;
  return run.originOf([callee, ...values.filter(({ type }) => type === "opaque")]).includes(Unknown.author)
    ? Unknown.author
    : Unknown.input;
}
