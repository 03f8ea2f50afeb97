// JavaScript callers have no compiler to stop a mistake, and none may be ignored in silence.

import { InvalidArgumentError } from "./errors";

/** A copy would miss the getters of a class, and the entries of a Map. */
export function plain<T>(value: T, name: string): T & Record<string, unknown> {
  const isObject = typeof value === "object" && value !== null;
  // This is not compared with Object.prototype, because each of a test runner's realms has its own.
  if (!isObject || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) !== null) {
    // The value may hold a token or a key, so the error shows only its kind.
    const kind = (value as object | undefined)?.constructor?.name ?? String(value);
    throw new InvalidArgumentError(`${name} must be a plain object, not ${kind}`);
  }
  return value as T & Record<string, unknown>;
}

/** A call's options, with the arguments that it must have. */
export function withArguments<T>(options: T, given = {}): T & Record<string, unknown> {
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || value === null)
      throw new InvalidArgumentError(`${name} is required`);
  }
  return { ...plain(options, "the options"), ...given };
}

export function refuseUnknown(options: object, prefix = ""): void {
  for (const name in options) throw new InvalidArgumentError(`unknown option "${prefix}${name}"`);
}
