import { type Connection, milliseconds } from "./connection";
import { decode } from "./decode";
import { encode } from "./encode";
import { UnavailableError } from "./errors";
import type { MapChange, WatchOptions } from "./types";
import { type Message, merge, serialize } from "./wire";

export async function* watch(
  connection: Connection,
  map: string,
  { timeoutMs = Infinity, signal, resumeForMs = 60_000, ...options }: WatchOptions,
): AsyncGenerator<MapChange, void> {
  const limits = connection.limits({ timeoutMs, signal });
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
