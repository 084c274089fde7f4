import * as v from "valibot";
import { byLocation } from "../audit/locations.ts";
import { type Report, SCHEMA_VERSION } from "../audit/report.ts";
import { conform } from "../repo/conform.ts";
import type { Data } from "../repo/data.ts";
import { InputError } from "../repo/errors.ts";
import { requireVersion } from "../repo/format-version.ts";
import type { Inquiry, Question } from "./inquiry.ts";
import { withRulings } from "./judged-report.ts";
import { NO_COST } from "./model.ts";
import { INSTRUCTIONS, promptFor } from "./prompt.ts";
import { storedRulings } from "./rulings.ts";
import { scrutinise } from "./scrutiny.ts";
import { recordOf, remember } from "./store.ts";
import { VERDICT_JSON_SCHEMA, withoutNulls } from "./verdict.ts";

/* Questions and answers as files, for a judge that is a coding agent. */

const HOW_TO_ANSWER =
  'Answer each question as the instructions say, and add its id to the answer. You may read the repository, but run nothing in it; evidence from a line that the question does not show needs its quote. Write {"schemaVersion": 1, "model": YOUR NAME, "verdicts": [ANSWER, ...]} to a file, and give that to `groundwire judge import`.';

/** The first of each set of edges that have the same text. */
export const distinctQuestions = (inquiry: Inquiry): Question[] =>
  [
    ...new Map(
      inquiry
        .questions()
        .reverse()
        .map((question) => [question.id, question]),
    ).values(),
  ].sort((a, b) => byLocation(a.edge.location, b.edge.location));

export const exportQuestions = (inquiry: Inquiry) => ({
  schemaVersion: SCHEMA_VERSION,
  task: HOW_TO_ANSWER,
  instructions: INSTRUCTIONS,
  verdictSchema: VERDICT_JSON_SCHEMA,
  questions: distinctQuestions(inquiry).map((question) => ({
    id: question.id,
    location: question.edge.location,
    prompt: promptFor(question),
  })),
});

const answersSchema = v.object({
  model: v.optional(v.pipe(v.string(), v.nonEmpty("is empty"), v.maxLength(100))),
  verdicts: v.array(v.looseObject({ id: v.string() })),
});

export interface Imported {
  /** With every stored verdict applied. */
  readonly report: Report;
  readonly accepted: number;
  readonly refused: readonly { readonly id: string; readonly reason: string }[];
}

/** Checks each answer as a model's is checked, and stores those that hold. */
export function importVerdicts(inquiry: Inquiry, data: Data, name: string | undefined): Imported {
  requireVersion(data, SCHEMA_VERSION, "schemaVersion");
  const answers = conform(answersSchema, data);
  const model = name ?? answers.model;
  if (!model) throw new InputError('the answers do not say who gave them; add "model" to the file, or use --model');
  const questions = new Map(distinctQuestions(inquiry).map((question) => [question.id, question]));
  const refused = answers.verdicts.flatMap(({ id, ...said }) => {
    const question = questions.get(id);
    if (!question) return { id, reason: "no open edge has this id; if its text has changed, export again" };
    const answer = scrutinise(JSON.parse(JSON.stringify(said), withoutNulls), question, inquiry.repo);
    if ("fault" in answer) return { id, reason: answer.fault };
    remember(question, { model }, recordOf(question, model, answer.verdict));
    return [];
  });
  const report = withRulings(inquiry.audit.report, storedRulings(inquiry), NO_COST);
  return { report, accepted: answers.verdicts.length - refused.length, refused };
}
