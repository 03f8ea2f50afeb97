"""The release's render, bench, metrics and health work against the new server."""

import struct

from fixtures import OldCliTest, upload_words
from running_server import wait_until


class ToolsTest(OldCliTest):
    def render(self, name, *flags, status=0):
        file = self.server.folder / "out.png"
        answer = self.ask("render", name, file, "--scale", 8, *flags, status=status)
        picture = file.read_bytes()
        self.assertEqual(picture[:4], b"\x89PNG")
        self.assertEqual(struct.unpack(">II", picture[16:24]), (answer["width"], answer["height"]))
        return answer, picture

    def test_render_paths(self):
        answer, _ = self.render("town", "--path", "0,0", "2,0", "0,0", "5,0", status=1)
        self.assert_has(answer, name="town", version=1, window=[0, 0, 6, 3], paths=[
            {"status": "found", "cost": 6}, {"status": "no_path"}])

    def test_render_layers(self):
        self.ask(*upload_words(self.server, "field", ["......#....."] * 12), "--cluster-size", 4)
        layers = [], ["--clearance"], ["--regions"], ["--graph"], ["--range", "0,0", "--budget", 3]
        pictures = {self.render("field", *flags)[1] for flags in layers}
        self.assertEqual(len(pictures), len(layers))

    def test_bench(self):
        queries = self.server.write("queries", "0,0 2,0\n")
        for flags in (["--mode", "stream"], ["--mode", "unary", "--queries", queries],
                      ["--mode", "batch", "--batch-size", 4]):
            with self.subTest(flags[1]):
                answer = self.ask("bench", "town", "--duration", 1, "--warmup", 0, "--rate", 100,
                                  *flags)
                self.assertGreater(answer["answered"], 0)
                self.assert_has(answer, errors={}, statuses={"found": answer["answered"]})

    def test_metrics(self):
        self.ask("path", "town", "0,0", "2,0")
        self.ask("path", "town", "0,0", "0,2")
        self.server.ask_lines("path", "town", "0,0", "99,0", status=2)

        def counts():
            return self.ask("metrics")["methods"].get("FindPath", {})

        # A call may be counted after its reply is sent.
        wait_until(lambda: counts().get("requests") == 3, "three calls are counted")
        self.assert_has(counts(), errors=1)
        self.assertGreater(counts()["p50_ms"], 0)
        self.assertIn('gridwend_requests_total{method="FindPath",code="OK"} 2\n',
                      self.server.run("metrics", "--prometheus").stdout)

    def test_health(self):
        self.assert_has(self.ask("health"), status="SERVING", serving=True)
        self.server.stop()
        self.assertEqual(self.server.run("health", "--retry-for", 0).returncode, 3)
