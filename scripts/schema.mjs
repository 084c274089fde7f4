// Prints the JSON Schema of the audit's report, made from its types.
import { createGenerator } from "ts-json-schema-generator";

const generator = createGenerator({ path: "src/audit/report.ts", topRef: false, skipTypeCheck: true });
console.log(JSON.stringify({ title: "groundwire audit report", ...generator.createSchema("Report") }, undefined, 2));
