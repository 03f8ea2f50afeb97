// The three kinds of query that batches and streams carry, and their answers.

import { decode } from "./decode";
import { type GridwendError, errorOf, malformed } from "./errors";
import type { Path, Sight, Verdict } from "./types";
import { type Message, merge, toNumber } from "./wire";

export const KINDS = {
  path: { query: "PathQuery", inBatch: "queries", inAnswer: "path", alone: "FindPath" },
  sight: { query: "SightQuery", inBatch: "sights", inAnswer: "sight", alone: "CheckSight" },
  verify: { query: "VerifyQuery", inBatch: "verifies", inAnswer: "verdict", alone: "VerifyPath" },
} as const;

export interface Answers {
  path: Path;
  sight: Sight;
  verify: Verdict;
}
export type Kind = keyof Answers;
export type Answer = Answers[Kind] | GridwendError;

/** Reads a whole PathAnswer, or a FindPathResponse. */
export function answerOf({ version, path, sight, verdict, error }: Message): Answer {
  if (error) return errorOf((error as Message).code as number, (error as Error).message);
  if (!(path ?? sight ?? verdict)) return malformed("an empty answer");
  const type = path ? "Path" : sight ? "CheckSightResponse" : "VerifyPathResponse";
  const answer = decode<Answers[Kind]>(type, path ?? sight ?? verdict);
  answer.version = toNumber(version);
  return answer;
}

/** Joins the pieces of long paths, within one attempt of a call. */
export class AnswerJoiner {
  readonly #unfinished = new Map<number, Message>();

  /** The answers that are whole after this response, each with its id. */
  *read(response: Message): Generator<[number, Answer]> {
    for (const piece of response.answers as Message[]) {
      const id = toNumber(piece.id);
      const whole = this.#unfinished.get(id) ?? piece;
      if (whole !== piece) merge(whole, piece);
      if (piece.more) {
        this.#unfinished.set(id, whole);
      } else {
        this.#unfinished.delete(id);
        yield [id, answerOf(whole)];
      }
    }
  }
}
