// Failures, in words that a person can act on.

/** The statuses with which the same request may succeed a moment later. */
const PASSING = ["UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED", "UNKNOWN", "CANCELLED"];

/** A request that the server refused or did not answer. */
export class ApiError extends Error {
  /** @param {{status: string, message: string}} error */
  constructor({ status, message }) {
    super(message);
    /** A canonical status code's name, such as NOT_FOUND. */
    this.status = status;
  }
}

/** @param {unknown} error @param {string[]} statuses */
export function hasStatus(error, ...statuses) {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** @param {unknown} error */
export function mayPass(error) {
  return hasStatus(error, ...PASSING);
}

/** What the browser threw while it sent a request or read the reply. @param {unknown} error */
export function asApiError(error) {
  if (error instanceof ApiError) return error;
  if (error instanceof DOMException && error.name === "TimeoutError") {
    return new ApiError({ status: "DEADLINE_EXCEEDED", message: "the server did not answer" });
  }
  const message =
    error instanceof SyntaxError ? "the server's reply is garbled" : "the server cannot be reached";
  return new ApiError({ status: "UNAVAILABLE", message });
}

/**
 * @param {string} deed What could not be done, such as "paint".
 * @param {unknown} error
 */
export function describe(deed, error) {
  if (error instanceof ApiError) return `Could not ${deed}: ${error.message}.`;
  console.error(error);
  return `Could not ${deed}, through a fault in this page. The browser's console has the details.`;
}
