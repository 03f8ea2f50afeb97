"""The viewer on the demo map, as a level designer meets it."""

import math
import unittest

from running_server import ROOT
from viewer_case import ViewerCase
from selenium.webdriver.common.keys import Keys

TO_CLEAR = (255, 140, 26)


class DemoTest(ViewerCase):
    def setUp(self):
        self.serve()
        info = self.server.ask("upload", "demo", ROOT / "demo/riverlands.txt",
                               "--rules", ROOT / "demo/rules.json")
        self.size = info["width"], info["height"]

    def open_demo(self, link):
        return self.open(f"map=demo&{link}", self.size)

    def test_blames_the_terrain_that_would_open_a_way(self):
        page = self.open_demo("agent=catapult&start=24,85&goal=0,24")
        page.wait_for_text("#verdict", "catapult would have to cross forest, first at")
        self.assertNotIn("rock", page.text("#verdict"))

    def test_marks_the_cell_that_widens_the_narrow_door(self):
        page = self.open_demo("agent=catapult&start=24,85&goal=149,18")
        page.wait_for_text("#verdict", "No path: the gap at 147,17 is too narrow for 3×3.")
        page.type("#goal", "151,14")
        sides = [(147, 16), (147, 19)]
        page.wait_until(lambda: TO_CLEAR in map(page.color_at, sides), "a side of the door")
        x, y = next(side for side in sides if page.color_at(side) == TO_CLEAR)
        self.server.ask("edit", "demo", f"{x},{y}=floor")
        page.wait_for_text("#verdict", "Optimal.")

    def test_regions_that_are_apart_look_different(self):
        page = self.open_demo("agent=knight&start=30,85&goal=31,85&layers=regions")
        page.wait_until(lambda: page.text("#fast-cost") and not page.text("#layer-note"), "regions")
        field = (161, 2)
        self.server.ask("path", "demo", "24,85", "161,2", "--agent", "knight", status=1)
        for mainland in [(24, 85), (150, 40)]:
            self.server.ask("path", "demo", "30,85", "%d,%d" % mainland, "--agent", "knight")
            page.wait_until(lambda: math.dist(*map(page.color_at, [field, mainland])) > 100,
                            "colours that are far apart")

    def test_each_agent_starts_with_a_path_until_the_user_picks_an_end(self):
        page = self.open_demo("")
        for agent in ["scout", "boat", "knight", "catapult", "boat"]:
            page.click(f"#agents [value={agent}]")
            page.wait_for_text("#verdict", "Optimal.")
            self.assertGreater(float(page.text("#fast-cost")), 20)
        start = page.find("#start").get_attribute("value")
        page.type("#goal", "24,85")
        page.click("#agents [value=catapult]")
        page.wait_for_text("#verdict", "The start is blocked: catapult would have to cross")
        self.assertEqual(page.find("#start").get_attribute("value"), start)

    def test_a_copied_address_shows_the_same_view(self):
        page = self.open_demo("agent=knight&start=24,85&goal=151,17&layers=range")
        page.wait_for_text("#verdict", "Optimal.")
        page.find("#view").send_keys("++++", Keys.LEFT, Keys.LEFT, Keys.DOWN)
        page.drag((60, 40), (70, 45))
        place = page.text("#cursor")
        self.assertNotRegex(place, "^70,45 ")
        page.set_slider("#budget", 77)
        page.wait_until(lambda: "budget=46.2" in self.browser.current_url, "the address")

        page = self.open(self.browser.current_url.split("#")[1], self.size)
        page.wait_for_text("#budget-value", "46.2")
        page.drag((70, 45))
        page.wait_for_text("#cursor", place)


if __name__ == "__main__":
    unittest.main(verbosity=2)
