"""Usage: conformance_test.py BUILD_FOLDER cpp|typescript|python|asyncio [PART_OF_A_CASE'S_NAME]

Runs the cases of cases/ through one client, against real servers.
"""

import contextlib
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from driving import PROGRAMS, Driver
from running_server import RunningServer

import api_coverage
import suite
from proxy import Proxy

TOKENS = {"token": "a-token-that-may-write", "read_token": "a-token-that-may-only-read"}


def make_certificate(folder, name, names):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", f"/CN={name}", "-addext",
                    f"subjectAltName={names}", "-out", f"{name}.pem", "-keyout", f"{name}.key"],
                   cwd=folder, check=True, capture_output=True)
    return {f"{name}_cert": (folder / f"{name}.pem").read_text(),
            f"{name}_key": (folder / f"{name}.key").read_text()}


def refusing_address(stack):
    """A port that nothing listens on, and that no other test can take."""
    reserved = stack.enter_context(socket.socket())
    reserved.bind(("127.0.0.1", 0))
    return f"127.0.0.1:{reserved.getsockname()[1]}"


def start_secure_server(stack):
    """With TLS, client certificates and tokens. Returns the names that the cases use for them."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    names = {**TOKENS, **make_certificate(folder, "server", "DNS:paths.test,IP:127.0.0.1"),
             **make_certificate(folder, "client", "DNS:game.test")}
    server = RunningServer(
        PROGRAMS, tokens=[TOKENS["token"], f"{TOKENS['read_token']} read-only"],
        flags=["--tls-cert", folder / "server.pem", "--tls-key", folder / "server.key",
               "--tls-client-ca", folder / "client.pem"],
        cli_flags=["--tls-ca", folder / "server.pem", "--tls-cert", folder / "client.pem",
                   "--tls-key", folder / "client.key"])
    return {**names, "secure": stack.enter_context(server).address}


class Run:
    def __init__(self, client, stack):
        self.client = client
        server = stack.enter_context(RunningServer(PROGRAMS))
        self.proxy = stack.enter_context(Proxy(server.address))
        self.names = {"server": self.proxy.address, "nowhere": refusing_address(stack),
                      **start_secure_server(stack)}
        self.driver = stack.enter_context(Driver(client))
        self.expected = []

    def faults_of_case(self, map_name, steps):
        self.names.update(map=map_name, other=f"{map_name}-other", v=None)
        self.proxy.breaks.clear()
        for number, step in enumerate([{"connect": [["$server"]]}, *steps]):
            if self.client in step.get("except", []):
                continue
            give_up = time.monotonic() + (20 if step.get("eventually") else 0)
            while (faults := self.faults_of_step(step)) and time.monotonic() < give_up:
                time.sleep(0.05)
            if faults:
                return [f"step {number}: {fault}" for fault in faults[:10]]
        return [f"no call of {method} was broken" for method in self.proxy.breaks]

    def faults_of_step(self, step):
        suite.check_keys(step, api_coverage.KEYS)
        step = suite.resolved(step, self.names)
        self.proxy.breaks.update(step.get("break", {}))
        seen = len(self.proxy.requests)
        parts = step.get("together", [step])
        calls = [self.call_of(part) for part in parts]
        faults = []
        for part, call, result in zip(parts, calls, self.driver.run(*calls)):
            if "fails" in part:
                wanted = dict(zip(("code", "class", "message"), part["fails"]))
            elif isinstance(result, dict) and "code" in result:
                return [f"{call['call']} failed: {result}"]
            elif call["call"] == "upload":
                self.names["v"] = self.names["v"] or result["version"]
            if "gives" in part:
                wanted = part["gives"]
                self.expected.append((call["call"], wanted))
            if part.keys() & {"fails", "gives"}:
                faults += suite.differences(wanted, result)
        return faults + list(self.faults_of_requests(step, self.proxy.requests[seen:]))

    def call_of(self, part):
        call, args = next(iter(part.items()))
        return {"call": call, "map": part.get("of", self.names["map"]), "args": args,
                "options": part.get("with", {}),
                **{key: part[key] for key in ("cancel_after", "then") if key in part}}

    def faults_of_requests(self, step, requests):
        calls = len({request.call for request in requests})
        if calls > step.get("most_calls", calls):
            yield f"it took {calls} calls"
        for name, value in step.get("sends", {}).items():
            sent = [item for request in requests
                    for field, item in api_coverage.values_in(api_coverage.parse(request))
                    if field.endswith(f".{name}")]
            if not sent or any(item != value for item in sent):
                yield f"it sent {sent} as {name}, not {value}"

    def faults_of_coverage(self):
        excused = suite.read("coverage.yaml")
        unsent = set(excused["not sent"]["all"] + excused["not sent"].get(self.client, []))
        for what, missed, allowed in (
                ("sent", api_coverage.never_sent(self.proxy.requests), unsent),
                ("checked", api_coverage.never_checked(self.expected), set(excused["reshaped"]))):
            yield from (f"{field} is never {what}" for field in sorted(missed - allowed))
            yield from (f"{field} needs no excuse" for field in sorted(allowed - missed))


def main(client, wanted=""):
    failed = False
    with contextlib.ExitStack() as stack:
        run = Run(client, stack)
        checks = {name: lambda index=index, steps=steps: run.faults_of_case(f"m{index:02}", steps)
                  for index, (name, steps) in enumerate(suite.all_cases().items())
                  if wanted in name}
        if not wanted:
            checks["every field of the API is used"] = run.faults_of_coverage
        for name, check in checks.items():
            faults = list(check())
            print("FAIL" if faults else "ok  ", "\n    ".join([name, *faults]), flush=True)
            failed |= bool(faults)
    return failed or not checks


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
