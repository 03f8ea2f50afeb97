import { CancelledError } from "./errors";

class Listeners extends Set<() => void> {
  handleEvent(): void {
    this.forEach((listener) => listener());
  }
}

const listeners = new WeakMap<AbortSignal, Listeners>();

/**
 * Calls `listener` when the signal is aborted, until the function that it returns is called.
 * Thousands of calls may share a signal, and Node warns of more than ten listeners on one.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => undefined;
  const all = listeners.get(signal) ?? new Listeners();
  listeners.set(signal, all);
  if (all.size === 0) signal.addEventListener("abort", all);
  all.add(listener);
  return () => {
    // Node keeps a signal of AbortSignal.any alive for as long as it has a listener.
    if (all.delete(listener) && all.size === 0) signal.removeEventListener("abort", all);
  };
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
