"""Nothing that is out of date looks current, and failures come in words."""

import unittest

from viewer_case import PATH_COLOR, ViewerCase
from page import UNREACHABLE


class StalenessTest(ViewerCase):
    def open_regions(self):
        """Gives the page, and a cell's colour without the layer."""
        page = self.open_field()
        page.wait_until(lambda: page.find("#view").get_attribute("aria-busy") == "false", "detail")
        bare = page.color_at((16, 8))
        page.click("#layers [value=regions]")
        page.wait_until(lambda: page.color_at((16, 8)) != bare, "the regions")
        return page, bare

    def test_a_hung_server_is_not_live_and_has_no_cost_for_a_new_goal(self):
        page = self.open_field()
        page.wait_for_text("#connection", "live")
        with self.server.hung():
            page.type("#goal", "30,12")
            page.wait_for_text("#connection", "no answer")
            self.assertEqual(page.text("#fast-cost"), "")
            self.assertEqual(page.text("#verdict"), "Searching…")
            self.assertIn("may be out of date", page.text("#stale"))
            self.assertNotEqual(page.color_at((20, 12)), PATH_COLOR)
        page.wait_for_text("#fast-cost", "26.00")
        page.wait_for_text("#connection", "live")
        self.assertFalse(page.find("#stale").is_displayed())

    def test_a_page_whose_watch_fails_is_not_live(self):
        page = self.open_field()
        with page.tapped("WatchMap", UNREACHABLE):
            page.set_hidden(False)
            page.wait_for_text("#stale", "changes are not arriving")
            self.assertEqual(page.text("#connection"), "catching up")
            self.server.ask("edit", "field", "20,12=wall")
        page.wait_for_text("#fast-cost", "32.00")
        page.wait_for_text("#connection", "live")

    def test_a_watch_that_goes_silent_is_replaced(self):
        page = self.open_field()
        silence = """delete taps.WatchMap;
            const start = new TextEncoder().encode('{"kind": "CHANGE_KIND_STARTED"}\\n');
            return new Response(new ReadableStream({start: (stream) => stream.enqueue(start)}));"""
        with page.tapped("WatchMap", silence):
            page.set_hidden(False)
        self.server.ask("edit", "field", "20,12=wall")
        page.wait_for_text("#fast-cost", "32.00")

    def test_one_agents_layer_never_stands_for_anothers(self):
        page, bare = self.open_regions()
        with page.tapped("InspectMap", UNREACHABLE):
            page.click("#agents [value=giant]")
            page.wait_for_text("#layer-note", "not show regions: the server cannot be reached.")
            page.wait_until(lambda: page.color_at((16, 8)) == bare, "the regions to go")
        page.wait_until(lambda: page.color_at((16, 8)) != bare, "the giant's regions")
        self.assertEqual(page.text("#layer-note"), "")

    def test_a_layer_of_an_earlier_version_fades(self):
        page, bare = self.open_regions()
        tinted = page.color_at((16, 8))
        with page.tapped("InspectMap", "while (taps.InspectMap) await pause(20); return pass();"):
            self.server.ask("edit", "field", "39,0=wall")
            page.wait_for_text("#layer-note", "Loading regions")
            page.wait_until(lambda: page.color_at((16, 8)) not in (tinted, bare), "it to fade")
        page.wait_until(lambda: page.color_at((16, 8)) == tinted, "the new regions")

    def test_a_failed_search_is_told_in_words_and_tried_again(self):
        page = self.open_field()
        failures = {
            UNREACHABLE: "the server cannot be reached.",
            "return new Response('<h1>Oops</h1>', {status: 502});": "with HTTP status 502.",
            "return new Response('<html>');": "the server's reply is garbled.",
        }
        for x, (failure, words) in enumerate(failures.items(), 20):
            with page.tapped("FindPath", failure):
                page.type("#goal", f"{x},12")
                page.wait_for_text("#verdict", words)
                self.assertRegex(page.text("#verdict"), "^Could not find the path: the server")
                self.assertEqual(page.text("#fast-cost"), "")
            page.wait_for_text("#fast-cost", f"{x - 4}.00")


if __name__ == "__main__":
    unittest.main(verbosity=2)
