// Chooses how a path, a line of sight or a check of an old path travels.

import { type Answer, AnswerJoiner, type Answers, KINDS, type Kind, answerOf } from "./answers";
import { withArguments } from "./checks";
import type { Connection, Limits } from "./connection";
import { encode } from "./encode";
import { GridwendError, malformed, mustBe } from "./errors";
import type { StreamOptions } from "./options";
import { TickStream } from "./tick-stream";
import type { BatchOptions } from "./types";
import { type Message, serialize } from "./wire";

const EVERY_CELL = encode("PathQuery", { shape: "cells" }).shape;

function encodeQuery(kind: Kind, fields: unknown): Message {
  const query = encode(KINDS[kind].query, fields);
  if (kind === "path") query.shape ??= EVERY_CELL;
  return query;
}

export class Paths {
  readonly #connection: Connection;
  #stream?: TickStream;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async ask<K extends Kind>(
    map: string,
    kind: K,
    given: Message,
    options: StreamOptions,
  ): Promise<Answers[K]> {
    const {
      timeoutMs,
      signal,
      pipelined = true,
      minVersion,
      ...fields
    } = withArguments(options, given);
    const limits = this.#connection.limits({ timeoutMs, signal });
    const request = encode("FindPathRequest", { minVersion, ...this.#connection.reading(map) });
    const query = encodeQuery(kind, fields);
    const shared = pipelined ? this.#share(kind, request, query, limits) : undefined;
    const answer = await (shared ?? this.#alone(kind, request, query, limits));
    if (answer instanceof GridwendError) throw answer;
    return this.#connection.seen.note(map, answer) as Answers[K];
  }

  async batch<K extends Kind>(
    map: string,
    kind: K,
    queries: readonly object[],
    given: BatchOptions,
  ): Promise<(Answers[K] | GridwendError)[]> {
    const { timeoutMs, signal, ...options } = withArguments(given);
    if (!Array.isArray(queries)) throw mustBe("the queries", "an array", queries);
    const limits = this.#connection.limits({ timeoutMs, signal });
    const read = this.#connection.reading(map);
    const request = encode("BatchFindPathsRequest", { ...options, ...read });
    // A query that cannot be sent fails alone, as does one that the server refuses.
    const encoded = Array.from(queries, (query) => {
      try {
        return encodeQuery(kind, query);
      } catch (error) {
        if (error instanceof GridwendError) return error;
        throw error;
      }
    });
    const sound = encoded.filter((query): query is Message => !(query instanceof GridwendError));
    const answers = (await this.#inBatch(kind, request, sound, limits)).values();
    return encoded.map((query) => {
      const answer = query instanceof GridwendError ? query : answers.next().value!;
      if (answer instanceof GridwendError) return answer;
      return this.#connection.seen.note(map, answer) as Answers[K];
    });
  }

  #share(
    kind: Kind,
    request: Message,
    query: Message,
    limits: Limits,
  ): Promise<Answer> | undefined {
    if (!this.#stream?.takesQueries) this.#stream = new TickStream(this.#connection);
    const streamed =
      kind === "path" ? { request: { ...request, query } } : { request, [kind]: query };
    return this.#stream.add(streamed, limits);
  }

  async #alone(kind: Kind, request: Message, query: Message, limits: Limits): Promise<Answer> {
    const method = KINDS[kind].alone;
    const fields = kind === "path" ? { ...request, query } : { ...request, ...query };
    try {
      const reply = await this.#connection.call(
        method,
        [serialize(`${method}Request`, fields)],
        limits,
      );
      return answerOf(
        kind === "path" ? reply : { version: reply.version, [KINDS[kind].inAnswer]: reply },
      );
    } catch (error) {
      // The path is too long for one response. A batch sends it in pieces.
      if (!(error instanceof GridwendError && error.code === "OUT_OF_RANGE")) throw error;
      return (await this.#inBatch(kind, request, [query], limits))[0];
    }
  }

  async #inBatch(
    kind: Kind,
    request: Message,
    queries: Message[],
    limits: Limits,
  ): Promise<Answer[]> {
    if (queries.length === 0) return [];
    const bytes = serialize("BatchFindPathsRequest", {
      ...request,
      [KINDS[kind].inBatch]: queries,
    });
    const reply = await this.#connection.call("BatchFindPaths", [bytes], limits);
    const answers = Array.from(new AnswerJoiner().read(reply), ([, answer]) => answer);
    if (answers.length === queries.length) return answers;
    throw malformed(`${answers.length} answers to ${queries.length} queries`);
  }
}
