"""Replacing replicas fails no query, and new ones get traffic."""

import contextlib
import itertools
import json
import socket
import socketserver
import subprocess
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import grpc
from running_server import RunningServer, wait_until
from stock_client import PROGRAMS, Client, MeasuredServer, encode, main, open_rows, outcome, path_to

QUERY = path_to(40, 30)
RETRIES = [("grpc.service_config", json.dumps({"methodConfig": [{
    "name": [{"service": "gridwend.v1.Pathfinder"}],
    "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "1s",
                    "backoffMultiplier": 2, "retryableStatusCodes": ["UNAVAILABLE"]}}]}))]


def relay(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


class Balancer(socketserver.ThreadingTCPServer):
    """Gives each connection to the next replica that takes it, and checks no health."""

    daemon_threads = True

    def __init__(self, replicas):
        super().__init__(("127.0.0.1", 0), None)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.replicas, self.turns = replicas, itertools.count()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, caller, _):
        for turn in self.turns:
            host, port = self.replicas[turn % len(self.replicas)].address.split(":")
            with contextlib.suppress(OSError), socket.create_connection((host, port)) as replica:
                for end in (caller, replica):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=relay, args=(replica, caller), daemon=True).start()
                return relay(caller, replica)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def stock_load(target, stopping):
    client, codes = Client(target, RETRIES), []
    while not stopping.wait(0.002):
        codes.append(outcome(client.start("FindPath", timeout=30, map="m", query=QUERY)))
    return len(codes), [code for code in codes if code[0] != grpc.StatusCode.OK]


def own_load(command, stopping):
    answered, errors = 0, []
    while not stopping.is_set():
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
        answered += sum(second["answered"] for second in report["timeline"])
        errors += report["errors"].items()
    return answered, errors


class RolloutTest(unittest.TestCase):
    def test_replacing_each_of_three_replicas_fails_no_query(self):
        flags = ["--drain-delay", "1", "--shutdown-grace", "1"]
        replicas = [self.enterContext(RunningServer(PROGRAMS, flags=flags)) for _ in range(3)]
        for replica in replicas:
            Client(replica.address).upload("m", open_rows(64, 64))
        balancer = self.enterContext(Balancer(replicas))
        addresses = ",".join(replica.address for replica in replicas)

        def bench(target, mode):
            return [f"{PROGRAMS}/gridwend", "bench", "m", "--json", "--server", target,
                    "--mode", mode, "--rate", "200", "--warmup", "0", "--duration", "4"]

        stopping = threading.Event()
        with ThreadPoolExecutor(6) as pool:
            loads = {target: pool.submit(stock_load, target, stopping)
                     for target in (f"ipv4:{addresses}", balancer.address)}
            for way in itertools.product((addresses, balancer.address), ("unary", "stream")):
                loads[way] = pool.submit(own_load, bench(*way), stopping)
            try:
                for replica in replicas:
                    # An open upload keeps the replica draining until its timeout.
                    header = encode("UploadMap", header={"name": "x", "width": 9, "height": 9})
                    messages = itertools.chain([header], iter(stopping.wait, True))
                    upload = Client(replica.address).send("UploadMap", messages)
                    time.sleep(1)
                    replica.stop()
                    replica.start()
                    upload.cancel()
            finally:
                stopping.set()
        for way, load in loads.items():
            with self.subTest(way):
                answered, errors = load.result()
                self.assertEqual(errors, [])
                self.assertGreater(answered, 50)

    def test_a_replica_that_is_added_later_gets_traffic(self):
        flags = ["--max-connection-age", "0.5"]
        with MeasuredServer(*flags) as old, MeasuredServer(*flags) as new:
            for server in (old, new):
                server.client.upload("m", open_rows(64, 64))
            with Balancer([old]) as balancer:
                client = Client(balancer.address, RETRIES)
                client.ask("FindPath", map="m", query=QUERY)
                balancer.replicas.append(new)
                wait_until(lambda: client.ask("FindPath", map="m", query=QUERY)
                           and new.client.figure("path_queries_total"), "the new one is asked")


if __name__ == "__main__":
    main()
