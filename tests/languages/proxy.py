"""Stands between a client and a real server. It records the requests, and can break a call."""

import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import grpc


class Request(NamedTuple):
    call: int
    method: str
    message: bytes


class Proxy(grpc.GenericRpcHandler):
    """`breaks[method]` is how many more responses get through before a call ends as UNAVAILABLE.

    With "all" the server finishes the call, and the client gets none of them.
    """

    def __init__(self, server_address):
        self.requests, self.breaks = [], {}
        self._calls = itertools.count()
        self._channel = grpc.insecure_channel(server_address, [("grpc.enable_http_proxy", 0)])
        self._server = grpc.server(ThreadPoolExecutor(32), [self])
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(0).wait()
        self._channel.close()

    def service(self, details):
        return grpc.stream_stream_rpc_method_handler(
            lambda requests, context: self._relay(details.method, requests, context))

    def _recorded(self, path, requests):
        call = next(self._calls)
        with contextlib.suppress(grpc.RpcError):
            for message in requests:
                if path.startswith("/gridwend."):
                    self.requests.append(Request(call, path.rpartition("/")[2], message))
                yield message

    def _relay(self, path, requests, context):
        method = path.rpartition("/")[2]
        call = self._channel.stream_stream(path)(self._recorded(path, requests))
        if not context.add_callback(call.cancel):
            call.cancel()
        try:
            for response in call:
                left = self.breaks.get(method)
                if left in (0, "all"):
                    del self.breaks[method]
                    if left == "all":
                        list(call)
                    context.abort(grpc.StatusCode.UNAVAILABLE, "broken on purpose")
                if left:
                    self.breaks[method] -= 1
                yield response
        except grpc.RpcError as error:
            context.abort(error.code(), error.details())
