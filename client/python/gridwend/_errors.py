"""The ways in which a call fails. "No path" is an answer, and not one of these."""

import reprlib

import grpc


class GridwendError(Exception):
    """`code` is the name of a gRPC status."""

    code = "UNKNOWN"


class InvalidArgumentError(GridwendError, ValueError):
    """The message names the argument and its value."""

    code = "INVALID_ARGUMENT"


class NotFoundError(GridwendError):
    """There is no such map."""

    code = "NOT_FOUND"


class AbortedError(GridwendError):
    """`if_version` did not match."""

    code = "ABORTED"


class AlreadyExistsError(GridwendError):
    """`if_version` was 0, and the name is taken."""

    code = "ALREADY_EXISTS"


class FailedPreconditionError(GridwendError):
    """The write needs `replace`, or the store cannot take it."""

    code = "FAILED_PRECONDITION"


class UnauthenticatedError(GridwendError):
    """The token is missing or wrong."""

    code = "UNAUTHENTICATED"


class PermissionDeniedError(GridwendError):
    """The token is read-only."""

    code = "PERMISSION_DENIED"


class ResourceExhaustedError(GridwendError):
    """The server is overloaded or full. Try again after a pause."""

    code = "RESOURCE_EXHAUSTED"


class UnavailableError(GridwendError):
    """No server answered, for as long as the client retried. A write may have been applied."""

    code = "UNAVAILABLE"


class DeadlineExceededError(GridwendError, TimeoutError):
    """Time ran out. A write may still have been applied."""

    code = "DEADLINE_EXCEEDED"


class CancelledError(GridwendError):
    """The client was closed. A task that is cancelled gets asyncio's own error."""

    code = "CANCELLED"


_NAMES = {status.value[0]: status.name for status in grpc.StatusCode}
_CLASSES = {kind.code: kind for kind in GridwendError.__subclasses__()}
# The caller's own cancellations never come as a status, so this is a server that is going down.
_CLASSES["CANCELLED"] = UnavailableError


def error_of(number: int, message: str) -> GridwendError:
    """The error for a status that a server or gRPC gave."""
    code = _NAMES.get(number, "UNKNOWN")
    if code in _CLASSES:
        return _CLASSES[code](message)
    error = GridwendError(message)
    error.code = code
    return error


def malformed(what: str) -> GridwendError:
    return error_of(grpc.StatusCode.INTERNAL.value[0], f"the server sent {what}")


def must_be(name: str, expected: str, given: object) -> InvalidArgumentError:
    return InvalidArgumentError(f"{name} must be {expected}, not {reprlib.repr(given)}")
