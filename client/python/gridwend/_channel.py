"""Checks a client's addresses and credentials, and gives the settings of its gRPC channel."""

import contextlib
import ipaddress
import json
import re
import socket
from collections.abc import Sequence
from typing import Any

import grpc

from ._errors import InvalidArgumentError, UnavailableError, must_be
from ._options import Tls

_SETTINGS = {
    "grpc.service_config": json.dumps({"loadBalancingConfig": [{"round_robin": {}}]}),
    "grpc.service_config_disable_resolution": 1,
    "grpc.use_local_subchannel_pool": 1,
    "grpc.primary_user_agent": "gridwend-python",
    # gRPC's defaults would take up to two minutes to find a server that has come back.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.dns_min_time_between_resolutions_ms": 2000,
    # Pings find a server that has vanished without closing its connection.
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 10_000,
    "grpc.keepalive_permit_without_calls": 1,
    "grpc.http2.ping_timeout_ms": 10_000,
    "grpc.http2.max_pings_without_data": 0,
}


def _endpoint(address: str) -> tuple[str, int]:
    parts = re.fullmatch(r"(?:([\w.-]+)|\[([\w:.]+)\]):(\d+)", str(address), re.ASCII)
    if not parts or not 1 <= int(parts[3]) <= 65535:
        raise must_be("a server's address", "HOST:PORT, such as 127.0.0.1:50051", address)
    return parts[1] or parts[2], int(parts[3])


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _pem(name: str, text: str | bytes | None, label: str) -> bytes | None:
    pem = text.encode() if isinstance(text, str) else text
    if pem is None or (isinstance(pem, bytes) and f"{label}-----".encode() in pem):
        return pem
    raise InvalidArgumentError(f"tls.{name} must be PEM text, with a {label} block")


def _credentials(tls: Tls) -> grpc.ChannelCredentials:
    if (tls.cert is None) != (tls.key is None):
        raise InvalidArgumentError("tls.cert and tls.key must come together")
    return grpc.ssl_channel_credentials(_pem("ca", tls.ca, "CERTIFICATE"),
                                        _pem("key", tls.key, "PRIVATE KEY"),
                                        _pem("cert", tls.cert, "CERTIFICATE"))


def _numeric_target(endpoints: list[tuple[str, int]]) -> str:
    found = []
    for host, port in endpoints:
        with contextlib.suppress(socket.gaierror, UnicodeError):
            found += [(str(entry[4][0]), port)
                      for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not found:
        raise UnavailableError(f"none of the names {[host for host, _ in endpoints]} is known")
    if not any(":" in host for host, _ in found):
        return "ipv4:" + ",".join(f"{host}:{port}" for host, port in found)
    # A list holds one family, so a mixed one has its IPv4 addresses mapped into IPv6.
    return "ipv6:" + ",".join(f"[{'' if ':' in host else '::ffff:'}{host}]:{port}"
                              for host, port in found)


class ChannelSettings:
    def __init__(self, addresses: Sequence[str], tls: Tls | bool | None, token: str | None,
                 insecure: bool) -> None:
        endpoints = [_endpoint(address) for address in addresses]
        if not endpoints:
            raise InvalidArgumentError("no server address was given")
        if tls is not None and not isinstance(tls, (Tls, bool)):
            raise InvalidArgumentError("tls must be True, False or a gridwend.Tls")
        if token and not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
            raise InvalidArgumentError("the token must be printable ASCII text, with no spaces")
        local = all(_is_loopback(host) for host, _ in endpoints)
        if token and not (tls or insecure is True or local):
            raise InvalidArgumentError(
                f"the token would travel to {','.join(addresses)} without TLS, for anyone on the "
                "way to read; set tls, or if the network is trusted, insecure")
        given = tls if isinstance(tls, Tls) else Tls()
        self.metadata = (("authorization", f"Bearer {token}"),) if token else None
        self._credentials = _credentials(given) if tls else None
        # gRPC follows one name as its servers come and go, but takes a list only in numbers.
        single = len(endpoints) == 1
        self._target = f"dns:///{addresses[0]}" if single else _numeric_target(endpoints)
        self._options = [*_SETTINGS.items(),
                         ("grpc.default_authority", given.server_name or addresses[0]),
                         ("grpc.enable_http_proxy", int(single and not local))]

    def open(self, library: Any) -> Any:
        """`library` is grpc or grpc.aio."""
        if self._credentials:
            return library.secure_channel(self._target, self._credentials, self._options)
        return library.insecure_channel(self._target, self._options)
