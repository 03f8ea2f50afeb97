// Carries calls to the servers, and tries them again while none is available.

import { randomUUID } from "node:crypto";
import { Readable, type Writable } from "node:stream";

import * as grpc from "@grpc/grpc-js";

import { onAbort, throwIfAborted } from "./abort";
import { channelOpener } from "./channel";
import { plain, refuseUnknown } from "./checks";
import { encode } from "./encode";
import {
  CancelledError,
  DeadlineExceededError,
  InvalidArgumentError,
  UnavailableError,
  errorOf,
  mustBe,
} from "./errors";
import type { CallOptions, ClientOptions } from "./options";
import { SeenVersions } from "./seen-versions";
import { type Message, type Method, merge, parse, schema, serialize } from "./wire";

const MOST_REQUEST_BYTES = 64 << 20;
// Even a caller with no patience gets past one server that is stopping.
const FEWEST_ATTEMPTS = 3;
// Node's timers hold no more, so a longer timeout is none.
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const asIs = (bytes: Uint8Array): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** What bounds a call and all its retries. Times are those of `performance.now()`. */
export interface Limits {
  deadline: number;
  signal?: AbortSignal;
}

/** A run of failures. */
export interface Failures {
  count: number;
  since: number;
}

export function milliseconds(name: string, value: unknown): number {
  if (typeof value !== "number" || Number.isNaN(value)) throw mustBe(name, "a number", value);
  return value > LONGEST_TIMEOUT_MS ? Infinity : value;
}

export class Connection {
  readonly seen = new SeenVersions();
  readonly timeoutMs: number;
  readonly retryForMs: number;
  readonly #addresses: string;
  readonly #open: () => Promise<grpc.Client>;
  readonly #metadata = new grpc.Metadata();
  readonly #closing = new AbortController();
  #channel?: Promise<grpc.Client>;

  constructor(addresses: readonly string[], options: ClientOptions) {
    const given = plain(options, "the options");
    const { timeoutMs = 30_000, retryForMs = 5000, tls, token, insecure, ...unknown } = given;
    refuseUnknown(unknown);
    this.timeoutMs = milliseconds("timeoutMs", timeoutMs);
    this.retryForMs = milliseconds("retryForMs", retryForMs);
    this.#addresses = addresses.join(",");
    this.#open = channelOpener(addresses, { tls, token, insecure });
    if (token) this.#metadata.set("authorization", `Bearer ${token}`);
  }

  close(): void {
    this.#closing.abort(new CancelledError("the client was closed"));
    this.#channel?.then((channel) => channel.close()).catch(() => undefined);
  }

  limits({ timeoutMs = this.timeoutMs, signal }: CallOptions): Limits {
    if (signal && typeof signal.addEventListener !== "function") {
      throw mustBe("signal", "an AbortSignal", signal);
    }
    return { deadline: performance.now() + milliseconds("timeoutMs", timeoutMs), signal };
  }

  /** The fields that make a request a read of `map`, which sees all that this client has seen. */
  reading(map: string): Message {
    return { map, seenVersion: this.seen.of(map) };
  }

  /** The field that makes the retries of a write safe. */
  writing({ requestId }: { requestId?: string }): Message {
    return { requestId: requestId || randomUUID() };
  }

  /** Makes a call of one request, from its plain fields. */
  request(
    method: Method,
    { timeoutMs, signal, ...fields }: CallOptions & Message,
  ): Promise<Message> {
    const [type] = schema.methods[method];
    const request = serialize(type, encode(type, fields));
    return this.call(method, [request], this.limits({ timeoutMs, signal }));
  }

  /** Makes a call, and joins the pieces of its reply. */
  async call(
    method: Method,
    requests: Uint8Array[],
    limits: Limits,
    onPiece?: (piece: Message) => void,
  ): Promise<Message> {
    for (const { length } of requests) {
      if (length <= MOST_REQUEST_BYTES) continue;
      throw new InvalidArgumentError(`the request takes ${length} bytes, and the limit is 64 MiB`);
    }
    const failures = { count: 0, since: 0 };
    for (;;) {
      try {
        let whole: Message | undefined;
        for await (const piece of this.attempt(method, requests, limits)) {
          onPiece?.(piece);
          if (whole) merge(whole, piece);
          whole ??= piece;
        }
        return whole ?? parse(schema.methods[method][1], new Uint8Array());
      } catch (error) {
        await this.pauseAfter(error, failures, limits);
      }
    }
  }

  /** One try, on one server. Leaving the loop early cancels it. */
  async *attempt(
    method: Method,
    requests: Uint8Array[] | Readable,
    limits: Limits,
  ): AsyncGenerator<Message> {
    const path = `/gridwend.v1.Pathfinder/${method}`;
    const [, response, , streams] = schema.methods[method];
    for await (const bytes of this.send(path, requests, streams, limits)) {
      yield parse(response, bytes);
    }
  }

  async *send(
    path: string,
    requests: Uint8Array[] | Readable,
    streams: boolean,
    { deadline, signal }: Limits,
  ): AsyncGenerator<Buffer> {
    const channel = await this.#connect();
    throwIfAborted(signal, this.#closing.signal);
    const options = { deadline: Date.now() + (deadline - performance.now()) };
    let call: grpc.ClientUnaryCall | undefined;
    const cancel = (): void => call?.cancel();
    const unwatch = [signal, this.#closing.signal].map((each) => onAbort(each, cancel));
    try {
      if (streams) {
        const stream = channel.makeBidiStreamRequest(path, asIs, asIs, this.#metadata, options);
        // Cancelling raises an error, after the loop below may have stopped listening.
        call = stream.on("error", () => undefined);
        (Array.isArray(requests) ? Readable.from(requests) : requests).pipe(
          stream as unknown as Writable,
        );
        for await (const bytes of stream) {
          throwIfAborted(signal, this.#closing.signal);
          yield bytes as Buffer;
        }
      } else {
        const [request] = requests as Uint8Array[];
        yield await new Promise<Buffer>((resolve, reject) => {
          const done: grpc.requestCallback<Buffer> = (error, bytes) =>
            error ? reject(error) : resolve(bytes!);
          call = channel.makeUnaryRequest(path, asIs, asIs, request, this.#metadata, options, done);
        });
      }
      call = undefined;
    } catch (error) {
      throwIfAborted(signal, this.#closing.signal);
      const { code, details } = error as grpc.ServiceError;
      if (typeof code !== "number") throw error;
      // gRPC says INTERNAL for a connection that breaks after the reply has begun.
      const broke = details.startsWith("Received RST_STREAM");
      throw broke ? new UnavailableError(details) : errorOf(code, details);
    } finally {
      cancel();
      unwatch.forEach((stop) => stop());
    }
  }

  /**
   * Waits until the next attempt is due, or throws if there should be none. gRPC's own retries end
   * after five attempts, and once the server has begun to answer.
   */
  async pauseAfter(
    error: unknown,
    failures: Failures,
    { deadline, signal }: Limits,
    patienceMs = this.retryForMs,
  ): Promise<void> {
    if (!(error instanceof UnavailableError)) throw error;
    const now = performance.now();
    if (failures.count++ === 0) failures.since = now;
    const pause = 5 + Math.min((now - failures.since) / 2, 500) * (0.5 + Math.random() / 2);
    const tired = failures.count >= FEWEST_ATTEMPTS && now + pause - failures.since > patienceMs;
    const reason = `no server at ${this.#addresses} is available: ${error.message}`;
    if (tired) throw new UnavailableError(reason);
    throwIfAborted(signal, this.#closing.signal);
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        unwatch.forEach((stop) => stop());
        resolve();
      };
      const timer = setTimeout(wake, Math.max(Math.min(pause, deadline - now), 0));
      const unwatch = [signal, this.#closing.signal].map((each) => onAbort(each, wake));
    });
    throwIfAborted(signal, this.#closing.signal);
    if (now + pause >= deadline) throw new DeadlineExceededError(`the deadline passed: ${reason}`);
  }

  #connect(): Promise<grpc.Client> {
    throwIfAborted(this.#closing.signal);
    return (this.#channel ??= this.#open().catch((error: unknown) => {
      this.#channel = undefined;
      throw error;
    }));
  }
}
