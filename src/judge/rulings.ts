import type { Inquiry, Question } from "./inquiry.ts";
import type { Model } from "./model.ts";
import type { Endpoint } from "./options.ts";
import { type Answer, scrutinise } from "./scrutiny.ts";
import { recall, recordOf, relocated, remember, type Speaker, type Stored } from "./store.ts";

/** A question, with what came of it. */
export interface Ruling {
  readonly question: Question;
  readonly answer: Answer;
  readonly model?: string;
  readonly isCached?: boolean;
}

/** Says what went wrong beside the result, which still stands. */
export type Warn = (message: string) => void;

const speakerOf = ({ model, urls: [url] }: Endpoint): Speaker => ({ model, url });

/** A stored verdict is checked again, since the facts around its edge may have changed. */
const fromRecord = ({ repo }: Inquiry, question: Question, record: Stored): Ruling => ({
  question,
  answer: scrutinise(relocated(record, question), question, repo),
  model: record.model,
});

function storedRuling(inquiry: Inquiry, question: Question, speaker?: Speaker): Ruling | undefined {
  const record = recall(question, speaker);
  return record && { ...fromRecord(inquiry, question, record), isCached: true };
}

/** This model's earlier verdict, if it still holds. */
export function cachedRuling(inquiry: Inquiry, question: Question, endpoint: Endpoint): Ruling | undefined {
  const stored = storedRuling(inquiry, question, speakerOf(endpoint));
  return stored && "verdict" in stored.answer ? stored : undefined;
}

export const storedRulings = (inquiry: Inquiry): Ruling[] =>
  inquiry
    .questions()
    .map((question) => storedRuling(inquiry, question) ?? { question, answer: { fault: "no verdict is stored" } });

/** Paid answers are not thrown away because the home folder cannot be written. */
export function keepQuietly(write: () => void, warn: Warn): void {
  try {
    write();
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    warn(`not stored: ${error.message}`);
  }
}

/** Asks the model whatever it has not answered before. Edges with the same text share one request. */
export function askedRulings(inquiry: Inquiry, model: Model, afresh: boolean, warn: Warn): Promise<Ruling[]> {
  const speaker = speakerOf(model.endpoint);
  const ask = async (question: Question): Promise<Stored | { fault: string }> => {
    const answer = await model.ask(question, inquiry.repo);
    if ("fault" in answer) return answer;
    const record = recordOf(question, speaker.model, answer.verdict);
    keepQuietly(() => remember(question, speaker, record), warn);
    return record;
  };
  const asked = new Map<string, ReturnType<typeof ask>>();
  return Promise.all(
    inquiry.questions().map(async (question) => {
      const stored = afresh ? undefined : cachedRuling(inquiry, question, model.endpoint);
      if (stored) return stored;
      const pending = asked.get(question.id) ?? ask(question);
      asked.set(question.id, pending);
      const result = await pending;
      return "fault" in result
        ? { question, answer: result, model: speaker.model }
        : fromRecord(inquiry, question, result);
    }),
  );
}
