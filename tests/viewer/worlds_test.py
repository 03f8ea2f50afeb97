"""Hexagons, floors, links and fences in the viewer."""

import json
import math
import unittest

from viewer_case import PATH_COLOR, RULES, ViewerCase
from selenium.webdriver.common.keys import Keys

SIZE = (20, 12)
ATTIC = (10, 6)
LINK_COLOR, FENCE_COLOR, TO_CLEAR = (210, 176, 255), (255, 243, 220), (255, 140, 26)
MARKUP = "<b>stairs</b>&amp;"
PITCH = math.sqrt(3) / 2


def is_wall(color):
    return math.dist(color, (62, 68, 84)) < 40


class Hexagons:
    """Places hexagons where a Page would put squares."""

    def __init__(self, kind):
        self.order = -1 if kind.endswith("q") else 1
        self.shoved = int("odd" in kind)
        across, down = SIZE[::self.order]
        self.size = (across + 0.5, (down + 1 / 3) * PITCH)[::self.order]

    def middle(self, *cells):
        """Of one cell, or between several."""
        turned = [cell[::self.order] for cell in cells]
        x = sum(x + (y % 2 == self.shoved) / 2 for x, y in turned) / len(cells)
        y = sum((y + 2 / 3) * PITCH - 0.5 for _, y in turned) / len(cells)
        return (x, y)[::self.order]

    def around(self, cell):
        """The cell and its six neighbours."""
        return {(x, y) for x in range(SIZE[0]) for y in range(SIZE[1])
                if math.dist(self.middle((x, y)), self.middle(cell)) < 1.1}


class WorldsTest(ViewerCase):
    def setUp(self):
        self.serve(flags=["--store", "memory"])

    def links_file(self, **contents):
        return self.server.write("links.json", json.dumps(contents))

    def upload(self, *sizes, grid="square", **contents):
        floors = [self.server.write(f"{floor}.txt", ("." * width + "\n") * height)
                  for floor, (width, height) in enumerate(sizes)]
        self.server.ask("upload", "field", *floors, "--grid", grid, "--replace",
                        "--rules", self.server.write("rules.json", json.dumps(RULES)),
                        "--links", self.links_file(**contents), "--cluster-size", "7")

    def listed(self, key):
        return self.server.ask("download", "field").get(key, [])

    def wait_for_fences(self, page, fences):
        def unordered(pairs):
            return {frozenset(map(tuple, pair)) for pair in pairs}
        page.wait_until(lambda: unordered(self.listed("fences")) == unordered(fences), fences)

    def test_draws_picks_paints_and_fences_each_kind_of_hexagon(self):
        for kind in ["hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"]:
            with self.subTest(kind):
                self.upload(SIZE, grid=kind)
                hexagons = Hexagons(kind)
                page = self.open("map=field&start=2,10&goal=17,10", hexagons.size)
                page.wait_for_text("#verdict", "Optimal.")
                page.click("#terrains [value=wall]")
                page.drag(hexagons.middle((9, 5)))
                page.wait_for_text("#cursor", "9,5 · ")
                walls = hexagons.around((9, 5))
                page.wait_until(lambda: walls == {(x, y) for y, row in enumerate(self.rows())
                                                  for x, symbol in enumerate(row) if symbol == "@"},
                                "seven walls")

                # Each border is where the colours change, whichever way it faces.
                page.click("#tool-fence")
                borders = sorted((wall, cell) for wall in walls
                                 for cell in hexagons.around(wall) - walls)
                wall, cell = borders[0]
                page.wait_until(lambda: is_wall(page.color_at(hexagons.middle(wall))), "a wall")
                for wall, cell in borders[::2]:
                    self.assertFalse(is_wall(page.color_at(hexagons.middle(wall, *[cell] * 4))))
                    self.assertTrue(is_wall(page.color_at(hexagons.middle(cell, *[wall] * 3))))
                page.drag(hexagons.middle(wall, cell))
                self.wait_for_fences(page, [(wall, cell)])

    def test_follows_a_path_across_floors(self):
        self.upload(SIZE, ATTIC, fences=[[[9, y], [10, y]] for y in range(SIZE[1])], links=[
            {"name": MARKUP, "from": [7, 6], "to": [1, 3, 1], "cost": 2, "two_way": True},
            {"name": "drop", "from": [7, 3, 1], "to": [12, 6], "agents": ["default"]}])
        page = self.open("map=field&start=2,6&goal=17,6", SIZE)
        page.wait_for_text("#fast-cost", "19.00")
        self.assertEqual(page.text("#legs").splitlines(), [
            "Floor 0", f"to {MARKUP}", "Floor 1", "to drop", "Floor 0", "to the end"])
        self.assertEqual([page.color_at((x, 6)) == PATH_COLOR for x in (4, 9, 15)],
                         [True, False, True])
        self.assertEqual(page.color_at((9.5, 3)), FENCE_COLOR)
        page.drag((7, 6))
        page.wait_for_text("#cursor", f"{MARKUP} · 7,6 ↔ 1,3@1 · cost 2 · all agents")
        self.assertEqual(self.browser.execute_script("return document.querySelector('main b')"),
                         None)

        page.drag((7, 5.55))  # The label above the stairs.
        page.wait_until(lambda: "floor=1" in self.browser.current_url, "the address")
        page = self.open(self.browser.current_url.split("#")[1], ATTIC)
        page.wait_until(lambda: page.color_at((4, 3)) == PATH_COLOR, "the attic's leg")
        page.click("#legs li:last-child button")
        page.wait_for_text("#map-facts", "20 × 12")
        page.find("#view").send_keys(Keys.PAGE_UP)
        page.wait_for_text("#map-facts", "10 × 6")
        page.drag((9, 5), (5, 3))  # The goal's hollow handle.
        page.wait_for_text("#fast-cost", "11.00")
        self.assertEqual(page.find("#goal").get_attribute("value"), "5,3@1")

        page.click("#terrains [value=wall]")
        page.set_slider("#brush", 1)
        page.drag((3, 3))
        page.wait_for_text("#fast-cost", "13.00")
        page.click("#undo")
        page.wait_for_text("#fast-cost", "11.00")
        self.server.ask("edit", "field", "--unlink", MARKUP)
        page.wait_for_text("#verdict", 'default cannot take the link "drop" from')

    def test_the_clusters_borders_run_through_their_transitions(self):
        self.upload(SIZE, SIZE, grid="hex-even-r")
        hexagons = Hexagons("hex-even-r")
        page = self.open("map=field&start=0,0&goal=0,0&floor=1", hexagons.size)
        page.wait_until(lambda: page.find("#view").get_attribute("aria-busy") == "false", "detail")
        packed = self.browser.execute_script("""return fetch("v1/rpc/InspectMap", {
            method: "POST", headers: {"Content-Type": "application/json"}, body: arguments[0],
        }).then((reply) => reply.json());""", json.dumps({
            "map": "field", "agent": "default", "layer": "INSPECT_LAYER_GRAPH",
            "window": {"width": SIZE[0], "height": SIZE[1], "floor": 1}}))["transitions"]
        cells = [(x, y) for x in range(3, 11) for y in (3, 4)]
        gates = set(zip(packed[::2], packed[1::2])).intersection(cells)
        self.assertTrue(0 < len(gates) < len(cells))

        def brightness():
            return {cell: page.brightness_around(hexagons.middle(cell), 3) for cell in cells}
        plain = brightness()
        page.click("#layers [value=clusters]")
        page.wait_until(lambda: gates == {cell for cell, _ in brightness().items() - plain.items()},
                        f"lines through {gates} alone")

    def test_draws_and_erases_fences_and_leaves_those_of_others(self):
        self.upload(SIZE)
        page = self.open("map=field&start=2,6&goal=17,6", SIZE)
        page.wait_for_text("#fast-cost", "15.00")
        fences = [[[9, y], [10, y]] for y in range(SIZE[1])]
        page.click("#tool-fence")
        page.drag((9.6, 11.4), (9.3, 6), (9.6, -0.5))
        self.wait_for_fences(page, fences)
        page.wait_for_text("#verdict", "No path: a fence stands between")
        page.wait_until(lambda: page.color_at((9.5, 6)) == TO_CLEAR, "the fence to blame")

        page.click("#tool-unfence")
        page.drag((9.5, 2.6), (9.5, 4.4))
        page.wait_for_text("#fast-cost", "19.00")
        self.server.ask("edit", "field", "--unfence", "9,3", "10,3")
        page.click("#undo")
        self.wait_for_fences(page, fences[:3] + fences[4:])
        page.wait_for_text("#message", "Undo left 1 fence that someone else has edited since.")
        page.click("#undo")
        self.wait_for_fences(page, [])
        page.click("#redo")
        self.wait_for_fences(page, fences[:3] + fences[4:])

    def test_draws_changes_and_removes_a_link(self):
        taken = {"name": "taken", "from": [2, 2], "to": [8, 2], "two_way": True,
                 "agents": ["giant"]}
        self.upload(SIZE, SIZE, links=[taken])
        page = self.open("map=field&start=2,6&goal=8,6@1", SIZE)
        page.wait_for_text("#verdict", "No path")
        self.assertNotEqual(page.color_at((5, 2)), LINK_COLOR)
        page.click("#tool-link")
        page.drag((4, 6))
        page.click("#floors [value='1']")
        page.drag((6, 6))
        page.type("#link-name", "taken")
        page.wait_for_text("#message", 'Could not save the link: another link is named "taken".')
        page.click("#link-two-way")
        page.click("#link-agents [value=default]")
        page.type("#link-name", "lift")
        page.wait_for_text("#fast-cost", "5.00")
        lift = {"name": "lift", "from": [4, 6, 0], "to": [6, 6, 1], "cost": 1, "two_way": True,
                "agents": ["default"]}
        self.assertEqual(self.listed("links")[0], lift)

        page.click("#tool-move")
        page.drag((6, 6))
        page.type("#link-cost", "2.5")
        page.wait_for_text("#fast-cost", "6.50")
        page.wait_until(lambda: not page.find("#link").is_displayed(), "the form to close")
        page.drag((6, 6))
        page.click("#link-remove")
        page.wait_for_text("#verdict", "No path")
        for cost in ["6.50", "5.00"]:
            page.click("#undo")
            page.wait_for_text("#fast-cost", cost)
        self.assertEqual(self.listed("links")[0], lift)

        for_all = {key: value for key, value in taken.items() if key != "agents"}
        self.server.ask("edit", "field", "--links",
                        self.links_file(links=[{**lift, "cost": 3}, for_all]))
        page.click("#undo")
        page.wait_for_text("#message", "Undo left 1 link that someone else has edited since.")
        page.wait_for_text("#fast-cost", "7.00")
        page.click("#floors [value='0']")
        page.wait_until(lambda: page.color_at((5, 2)) == LINK_COLOR, "the link to brighten")


if __name__ == "__main__":
    unittest.main(verbosity=2)
