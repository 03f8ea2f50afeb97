import { CancelledError } from "./errors";

const listeners = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `listener` when the signal is aborted, until the function that it returns is called.
 * Thousands of calls may share a signal, and Node warns of more than ten listeners on one.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => undefined;
  const all = listeners.get(signal) ?? new Set();
  if (!listeners.has(signal)) {
    listeners.set(signal, all);
    signal.addEventListener("abort", () => all.forEach((call) => call()));
  }
  all.add(listener);
  return () => all.delete(listener);
}

export function cancellation(signal: AbortSignal): CancelledError {
  const cause: unknown = signal.reason;
  return cause instanceof CancelledError
    ? cause
    : new CancelledError("the caller cancelled the call", { cause });
}

export function throwIfAborted(...signals: (AbortSignal | undefined)[]): void {
  for (const signal of signals) if (signal?.aborted) throw cancellation(signal);
}
