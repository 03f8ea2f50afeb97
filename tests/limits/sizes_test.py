"""The largest worlds reach a stock client, which takes no response of over 4 MiB."""

import unittest

import grpc
from stock_client import MB, MeasuredServer, comb, decode, encode, main, outcome, point

MOST_LINKS = 65536
MOST_FENCES = 1000000
TERRAINS = [{"name": "ground", "symbols": "."}, {"name": "wall", "symbols": "@"}]


def long_name(number):
    return f"{number:0128}"


class SizesTest(unittest.TestCase):
    def setUp(self):
        self.server = MeasuredServer()
        self.server.start()
        self.addCleanup(self.server.__exit__)
        self.client = self.server.client

    def edit_and_watch(self, name, **edit):
        """Returns the edit's pieces, joined."""
        watch = self.client.start("WatchMap", map=name)
        next(watch)
        self.client.ask("EditMap", map=name, **edit)
        pieces = [next(watch)]
        while decode("WatchMap", pieces[-1]).more:
            pieces.append(next(watch))
        watch.cancel()
        self.assertGreater(sum(map(len, pieces)), 4 * MB)
        return decode("WatchMap", b"".join(pieces))

    def test_a_path_through_the_most_links(self):
        def stone(index):
            return point(index % 256 * 2, index // 256 * 2)

        links = [{"name": long_name(i), "start": stone(i), "end": stone(i + 1)}
                 for i in range(MOST_LINKS)]
        self.client.upload("m", [b".@" * 256, b"@@" * 256] * 257)
        self.assertEqual(len(self.edit_and_watch("m", links=links).links), MOST_LINKS)
        names = [link["name"] for link in links]
        download = self.client.ask("DownloadMap", map="m")
        self.assertEqual([link.name for link in download.links], names)

        query = {"start": stone(0), "goals": [stone(MOST_LINKS)]}
        self.assertEqual(outcome(self.client.start("FindPath", map="m", query=query))[0],
                         grpc.StatusCode.OUT_OF_RANGE)
        pieces = self.client.ask("BatchFindPaths", map="m", queries=[query]).answers
        self.assertEqual([(use.index, use.name) for piece in pieces for use in piece.path.links],
                         list(enumerate(names)))
        flow = self.client.ask("FindFlow", map="m", goals=query["goals"])
        self.assertEqual([use.name for use in flow.links], names)
        one_more = self.client.start("EditMap", map="m", links=[links[0] | {"name": "one more"}])
        self.assertIn("65537 links", outcome(one_more)[1])

    def test_links_that_list_the_most_agents(self):
        agents = [long_name(i) for i in range(32)]
        rules = {"terrains": TERRAINS,
                 "agents": [{"name": name, "costs": {"ground": 1}} for name in agents]}
        self.client.upload("m", [b"@@"], rules=rules)
        links = [{"name": long_name(i), "start": point(0, 0), "end": point(1, 0), "agents": agents}
                 for i in range(1200)]
        watched = self.edit_and_watch("m", links=links).links
        self.assertEqual(self.client.ask("DownloadMap", map="m").links, watched)
        self.assertEqual(watched[1199].agents, agents)

    def test_an_upload_of_more_links_than_memory_allows_is_refused_before_its_end(self):
        links = [{"name": long_name(i), "start": point(0, 0), "end": point(1, 0)}
                 for i in range(20000)]
        # Its cells are never sent.
        first = encode("UploadMap", header={"name": "m", "width": 2, "height": 1}, links=links)
        with MeasuredServer("--max-memory", "2MB") as small:
            code, message = outcome(small.client.send("UploadMap", [first]))
        self.assertEqual(code, grpc.StatusCode.RESOURCE_EXHAUSTED)
        self.assertRegex(message, "these links.*--max-memory")

    def test_the_most_fences(self):
        self.client.upload("m", [b"@" * 1001] * 501, floors=2)
        lower, upper = comb(1001, 501), comb(1001, 501, floor=1)
        fences = {key: lower[key] + upper[key] for key in lower}
        self.assertEqual(len(fences["coordinates"]), 4 * MOST_FENCES)
        watched = self.edit_and_watch("m", fences=fences).fences
        self.assertTrue(watched.coordinates == fences["coordinates"])
        self.assertTrue(watched.floors == fences["floors"])
        self.assertTrue(self.client.ask("DownloadMap", map="m").fences == watched)

    def test_a_list_of_maps_with_the_most_floors(self):
        far = {"width": 1, "height": 1, "origin": point(-1, -1)}
        header = {"name": "m", "width": 1, "height": 1, "upper_floors": [far] * 255}
        list(self.client.send("UploadMap", [encode("UploadMap", header=header, cells=b"@" * 256)]))
        names = [f"m{i:03}" for i in range(600)]
        for name in names:
            self.client.ask("CloneMap", map="m", new_name=name)
        pages = [self.client.ask("ListMaps", page_size=1000)]
        while token := pages[-1].next_page_token:
            pages.append(self.client.ask("ListMaps", page_size=1000, page_token=token))
        self.assertGreater(sum(page.ByteSize() for page in pages), 4 * MB)
        self.assertEqual([each.name for page in pages for each in page.maps], ["m", *names])


if __name__ == "__main__":
    main()
