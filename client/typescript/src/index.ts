export { Client } from "./client";
export {
  AbortedError,
  AlreadyExistsError,
  CancelledError,
  DeadlineExceededError,
  FailedPreconditionError,
  GridwendError,
  InvalidArgumentError,
  NotFoundError,
  PermissionDeniedError,
  ResourceExhaustedError,
  UnauthenticatedError,
  UnavailableError,
} from "./errors";
export type { CostMatrix, DenseFlow, Flow, Range } from "./fields";
export type { GridMap } from "./map";
export type * from "./options";
export type { MapContents } from "./transfer";
export type * from "./types";
export type { Area, Areas, Cells, Fence, Grid, Point, Rect } from "./values";
