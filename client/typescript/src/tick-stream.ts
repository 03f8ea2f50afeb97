// The queries of one turn of the event loop share a stream. Each tick's goes to the next replica.

import { Readable } from "node:stream";

import { cancellation, onAbort, throwIfAborted } from "./abort";
import { type Answer, AnswerJoiner } from "./answers";
import type { Connection, Limits } from "./connection";
import { DeadlineExceededError, UnavailableError } from "./errors";
import { type Message, serialize } from "./wire";

const MOST_BYTES_IN_MESSAGE = 256 << 10;
// The server starts on a message while the next is on its way.
const MOST_QUERIES_IN_MESSAGE = 128;

interface OpenQuery {
  /** A StreamPathsRequest with this query alone. Such messages join end to end. */
  bytes: Uint8Array;
  settle(answer: Answer | Error): void;
}

export class TickStream {
  /** Until the tick ends. */
  takesQueries = true;
  readonly #connection: Connection;
  readonly #open = new Map<number, OpenQuery>();
  readonly #abandoning = new AbortController();
  #lastId = 0;
  #requests?: Readable;
  #lastFailure = "";

  constructor(connection: Connection) {
    this.#connection = connection;
    setImmediate(() => {
      this.takesQueries = false;
      this.#run().catch((error: Error) => this.#open.forEach((query) => query.settle(error)));
    });
  }

  /** Takes a StreamedQuery. Undefined if it is so large that it must have a call of its own. */
  add(query: Message, { deadline, signal }: Limits): Promise<Answer> | undefined {
    throwIfAborted(signal);
    const id = (query.id = ++this.#lastId);
    const timeoutMs = Math.max(Math.ceil(deadline - performance.now()), 1);
    if (timeoutMs < Infinity) query.timeout_micros = timeoutMs * 1000;
    const bytes = serialize("StreamPathsRequest", { queries: [query] });
    if (bytes.length > MOST_BYTES_IN_MESSAGE) return undefined;

    return new Promise((resolve, reject) => {
      const settle = (answer: Answer | Error): void => {
        this.#open.delete(id);
        clearTimeout(timer);
        unwatch();
        if (answer instanceof Error) reject(answer);
        else resolve(answer);
      };
      const withdraw = (error: Error): void => {
        settle(error);
        if (this.#open.size === 0 && !this.takesQueries) this.#abandoning.abort();
        else this.#requests?.push(serialize("StreamPathsRequest", { cancelled_ids: [id] }));
      };
      const expire = (): void =>
        withdraw(new DeadlineExceededError(`the deadline passed${this.#lastFailure}`));
      const timer = timeoutMs < Infinity ? setTimeout(expire, timeoutMs) : undefined;
      const unwatch = onAbort(signal, () => withdraw(cancellation(signal!)));
      this.#open.set(id, { bytes, settle });
    });
  }

  async #run(): Promise<void> {
    const limits = { deadline: Infinity, signal: this.#abandoning.signal };
    const failures = { count: 0, since: 0 };
    while (this.#open.size > 0) {
      const before = this.#open.size;
      const failure = await this.#attempt(limits).catch((error: Error) => error);
      this.#lastFailure = `, after an attempt that failed: ${failure.message}`;
      if (this.#open.size < before) failures.count = 0;
      if (this.#open.size > 0) await this.#connection.pauseAfter(failure, failures, limits);
    }
  }

  /** Sends all that are open. Returns the reason why any of them still is. */
  async #attempt(limits: Limits): Promise<Error> {
    const requests = (this.#requests = new Readable({ objectMode: true, read: () => undefined }));
    for (const message of this.#messages()) requests.push(message);
    let unanswered = this.#open.size;
    let failure = new UnavailableError("the server closed the stream");
    const joiner = new AnswerJoiner();
    for await (const response of this.#connection.attempt("StreamPaths", requests, limits)) {
      for (const [id, answer] of joiner.read(response)) {
        if (answer instanceof UnavailableError) failure = answer;
        else this.#open.get(id)?.settle(answer);
        --unanswered;
      }
      // Until then this side stays open, to cancel queries.
      if (unanswered === 0 || this.#open.size === 0) {
        this.#requests?.push(null);
        this.#requests = undefined;
      }
    }
    return failure;
  }

  *#messages(): Generator<Buffer> {
    let parts: Uint8Array[] = [];
    let length = 0;
    for (const { bytes } of this.#open.values()) {
      if (length >= MOST_BYTES_IN_MESSAGE || parts.length === MOST_QUERIES_IN_MESSAGE) {
        yield Buffer.concat(parts);
        [parts, length] = [[], 0];
      }
      parts.push(bytes);
      length += bytes.length;
    }
    yield Buffer.concat(parts);
  }
}
