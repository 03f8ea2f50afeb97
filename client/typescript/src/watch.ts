import { onAbort, throwIfAborted } from "./abort";
import { withArguments } from "./checks";
import { type Connection, type Limits, milliseconds } from "./connection";
import { decode } from "./decode";
import { encode } from "./encode";
import { UnavailableError } from "./errors";
import type { MapChange, WatchOptions } from "./types";
import { type Message, merge, serialize } from "./wire";

export function watch(
  connection: Connection,
  map: string,
  given: WatchOptions,
): AsyncGenerator<MapChange, void> {
  const stopping = new AbortController();
  async function* untilStopped(): AsyncGenerator<MapChange, void> {
    const { timeoutMs = Infinity, signal, ...options } = withArguments(given);
    const { deadline } = connection.limits({ timeoutMs, signal });
    const unwatch = onAbort(signal, () => stopping.abort());
    try {
      throwIfAborted(signal);
      yield* follow(connection, map, options, { deadline, signal: stopping.signal });
    } catch (error) {
      throwIfAborted(signal);
      if (!stopping.signal.aborted) throw error;
    } finally {
      unwatch();
    }
  }
  // A generator's own `return` would wait behind a pending `next`, until the map changes.
  const changes = untilStopped();
  const finish = changes.return.bind(changes);
  changes.return = (value) => {
    stopping.abort();
    return finish(value);
  };
  return changes;
}

async function* follow(
  connection: Connection,
  map: string,
  { resumeForMs = 60_000, ...options }: WatchOptions,
  limits: Limits,
): AsyncGenerator<MapChange, void> {
  const patienceMs = milliseconds("resumeForMs", resumeForMs);
  const failures = { count: 0, since: 0 };
  let started = false;
  for (;;) {
    const fields = encode("WatchMapRequest", { ...options, ...connection.reading(map) });
    const request = serialize("WatchMapRequest", fields);
    let failure: unknown = new UnavailableError("the server closed the watch");
    try {
      let whole: Message | undefined;
      for await (const piece of connection.attempt("WatchMap", [request], limits)) {
        failures.count = 0;
        if (whole) merge(whole, piece);
        whole ??= piece;
        if (piece.more) continue;
        const change = connection.seen.note(map, decode<MapChange>("WatchMapResponse", whole));
        whole = undefined;
        // The caller does not see a reconnection.
        if (change.kind === "started" && started) continue;
        started = true;
        options.afterVersion = change.version;
        yield change;
        if (change.kind === "deleted") return;
      }
    } catch (error) {
      failure = error;
    }
    await connection.pauseAfter(failure, failures, limits, started ? patienceMs : undefined);
  }
}
