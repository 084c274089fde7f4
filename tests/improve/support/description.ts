import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import Ajv from "ajv";

/* Holds the stand-in, and what is asked of it, against GitHub's own OpenAPI description and GraphQL schema. */

let loaded;

/** The running test is skipped where `.ci/tools.sh` has not installed them. */
export function requireDescriptions(context) {
  const folder = process.env.GITHUB_DESCRIPTIONS;
  const reason = "needs GitHub's API descriptions in the folder GITHUB_DESCRIPTIONS";
  if (!folder && process.env.GROUNDWIRE_NO_SKIP) throw new Error(reason);
  if (!folder) context.skip(reason);
  return (loaded ??= load(folder));
}

function load(folder) {
  const rest = JSON.parse(readFileSync(join(folder, "api.github.com.json"), "utf8"));
  const graphql = createRequire(join(folder, "package.json"))("graphql");
  const introspection = JSON.parse(
    readFileSync(join(folder, "node_modules/@octokit/graphql-schema/schema.json"), "utf8"),
  );
  const schema = graphql.buildClientSchema(introspection, { assumeValid: true });
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const resolve = (node) =>
    node?.$ref
      ? resolve(
          node.$ref
            .split("/")
            .slice(1)
            .reduce((parent, key) => parent[key], rest),
        )
      : node;

  /** The part of a schema that `value` touches. It allows no unknown field; an answer may leave fields out. */
  function fitted(given, value, isAnswer) {
    const { type, nullable, properties, items, required, oneOf, anyOf = oneOf, enum: values } = resolve(given);
    if (value === null) return { type: nullable ? "null" : type };
    if (anyOf && !properties) return { anyOf: anyOf.map((choice) => fitted(choice, value, isAnswer)) };
    if (items && Array.isArray(value))
      return { type, items: [...value.map((item) => fitted(items, item, isAnswer)), false] };
    if (!properties || typeof value !== "object") return { type, enum: values };
    const used = Object.keys(value).filter((key) => key in properties);
    return {
      type,
      required: isAnswer ? [] : required,
      properties: Object.fromEntries(used.map((key) => [key, fitted(properties[key], value[key], isAnswer)])),
      additionalProperties: false,
    };
  }

  const misfits = (described, value, isAnswer) => {
    const body = resolve(described)?.content?.["application/json"]?.schema;
    return !body || ajv.validate(fitted(body, value, isAnswer), value) ? [] : [ajv.errorsText()];
  };

  function restFaults({ method, url, request, status, body }) {
    const matches = Object.keys(rest.paths).filter((path) =>
      new RegExp(`^${path.replaceAll(/\{.*?\}/g, "[^/]+")}$`).test(url.pathname),
    );
    const operation = matches.map((path) => rest.paths[path][method.toLowerCase()]).find(Boolean);
    if (!operation) return ["no such route"];
    const parameters = operation.parameters.map((parameter) => resolve(parameter).name);
    return [
      ...[...url.searchParams.keys()]
        .filter((name) => !parameters.includes(name))
        .map((name) => `no parameter ${name}`),
      ...(request ? misfits(operation.requestBody, request, false) : []),
      ...(operation.responses[status] ? misfits(operation.responses[status], body, true) : [`no status ${status}`]),
    ];
  }

  /** The real schema, run over the stand-in's answer, must accept the query and give that answer back. */
  function graphqlFaults({ request: { query, variables }, body }) {
    const { data, errors = [] } = graphql.graphqlSync({
      schema,
      source: query,
      variableValues: variables,
      rootValue: body.data,
    });
    const isSame = errors.length > 0 || isDeepStrictEqual(JSON.parse(JSON.stringify(data)), body.data);
    return isSame ? errors.map(({ message }) => message) : ["the answer is not what the query selects"];
  }

  return (exchanges) => [
    ...new Set(
      [...new Map(exchanges.map((each) => [JSON.stringify(each), each])).values()].flatMap((exchange) =>
        (exchange.url.pathname === "/graphql" ? graphqlFaults : restFaults)(exchange).map(
          (fault) => `${exchange.method} ${exchange.url.pathname}: ${fault}`,
        ),
      ),
    ),
  ];
}
