import { inspect } from "node:util";

import { status } from "@grpc/grpc-js";

/** Every failure of a call. "No path" is an answer, and not one of these. */
export class GridwendError extends Error {
  /** The name of a gRPC status, such as "NOT_FOUND". */
  readonly code: string = "UNKNOWN";
  override readonly name: string = this.constructor.name;
}

/** The message names the argument and its value. */
export class InvalidArgumentError extends GridwendError {
  override readonly code = "INVALID_ARGUMENT";
}
/** There is no such map. */
export class NotFoundError extends GridwendError {
  override readonly code = "NOT_FOUND";
}
/** `ifVersion` did not match. */
export class AbortedError extends GridwendError {
  override readonly code = "ABORTED";
}
/** `ifVersion` was 0, and the name is taken. */
export class AlreadyExistsError extends GridwendError {
  override readonly code = "ALREADY_EXISTS";
}
/** The write needs `replace`, or the store cannot take it. */
export class FailedPreconditionError extends GridwendError {
  override readonly code = "FAILED_PRECONDITION";
}
/** The token is missing or wrong. */
export class UnauthenticatedError extends GridwendError {
  override readonly code = "UNAUTHENTICATED";
}
/** The token is read-only. */
export class PermissionDeniedError extends GridwendError {
  override readonly code = "PERMISSION_DENIED";
}
/** The server is overloaded or full. Try again after a pause. */
export class ResourceExhaustedError extends GridwendError {
  override readonly code = "RESOURCE_EXHAUSTED";
}
/** No server answered, for as long as the client retried. A write may still have been applied. */
export class UnavailableError extends GridwendError {
  override readonly code = "UNAVAILABLE";
}
/** Time ran out. A write may still have been applied. */
export class DeadlineExceededError extends GridwendError {
  override readonly code = "DEADLINE_EXCEEDED";
}
/** The call's signal was aborted, or the client was closed. */
export class CancelledError extends GridwendError {
  override readonly code = "CANCELLED";
}

const CLASSES = new Map<number, typeof GridwendError>([
  [status.INVALID_ARGUMENT, InvalidArgumentError],
  [status.NOT_FOUND, NotFoundError],
  [status.ABORTED, AbortedError],
  [status.ALREADY_EXISTS, AlreadyExistsError],
  [status.FAILED_PRECONDITION, FailedPreconditionError],
  [status.UNAUTHENTICATED, UnauthenticatedError],
  [status.PERMISSION_DENIED, PermissionDeniedError],
  [status.RESOURCE_EXHAUSTED, ResourceExhaustedError],
  [status.UNAVAILABLE, UnavailableError],
  [status.DEADLINE_EXCEEDED, DeadlineExceededError],
  // The caller's own cancellations never come this way, so this is a server that is going down.
  [status.CANCELLED, UnavailableError],
]);

/** The error for a status that a server or gRPC gave. */
export function errorOf(code: number, message: string): GridwendError {
  const Class = CLASSES.get(code);
  if (Class) return new Class(message);
  return Object.assign(new GridwendError(message), { code: status[code] ?? "UNKNOWN" });
}

export function malformed(what: string): GridwendError {
  return errorOf(status.INTERNAL, `the server sent ${what}`);
}

export function mustBe(name: string, expected: string, given: unknown): InvalidArgumentError {
  const shown = inspect(given, { depth: 1, maxArrayLength: 6, maxStringLength: 60, compact: true });
  return new InvalidArgumentError(`${name} must be ${expected}, not ${shown}`);
}
