"""Undo takes back the page's own strokes, exactly, and nothing else."""

import json
import unittest

from viewer_case import HEIGHT, RULES, WIDTH, ViewerCase
from page import UNREACHABLE

# Ground of two symbols, in no pattern that rectangles could follow far.
MOTTLED = ["".join(".,"[(x * x + 3 * y * y + x * y) % 7 % 2] for x in range(WIDTH))
           for y in range(HEIGHT)]


class UndoTest(ViewerCase):
    def setUp(self):
        self.page = self.open_field(flags=["--store", "memory"], rows=MOTTLED)
        self.page.click("#terrains [value=wall]")

    def wait_for_cells(self, changes):
        """Until the map is the first one, but for these symbols at these cells."""
        rows = ["".join(changes.get((x, y), symbol) for x, symbol in enumerate(row))
                for y, row in enumerate(MOTTLED)]
        self.page.wait_until(lambda: self.rows() == rows, "\n".join(["these cells", *rows]))

    def dab(self, cell, beside={}):
        self.page.drag(cell)
        self.wait_for_cells({**beside, **square(cell)})

    def undo_the_last(self, left={}):
        self.page.click("#undo")
        self.wait_for_cells(left)
        self.page.wait_until(lambda: not self.page.find("#undo").is_enabled(), "no more to undo")

    def test_leaves_what_others_have_set_since_even_to_the_same_terrain(self):
        self.dab((20, 5))
        self.server.ask("edit", "field", "20,5=water", "21,5=wall", "30,20=water")
        self.undo_the_last(left={(20, 5): "W", (21, 5): "@", (30, 20): "W"})
        self.page.wait_for_text("#message", "left 2 cells that someone else has edited")

    def test_leaves_an_edit_that_lands_while_the_undo_is_on_its_way(self):
        self.dab((20, 5))
        with self.page.tapped("EditMap", "while (!window.go) await pause(20); return pass();"):
            self.page.click("#undo")
            self.page.wait_until(lambda: len(self.page.sent("EditMap")) == 2, "the undo")
            self.server.ask("edit", "field", "20,5=water")
            self.browser.execute_script("window.go = true")
            self.wait_for_cells({(20, 5): "W"})

    def test_restores_what_the_server_had_and_not_what_the_page_showed(self):
        self.page.set_hidden(True)
        self.server.ask("edit", "field", "20,5=water")
        self.dab((20, 5))
        self.page.set_hidden(False)
        self.undo_the_last(left={(20, 5): "W"})

    def test_takes_back_quick_strokes_one_at_a_time(self):
        late_reply = "await pause(300); const reply = await pass(); await pause(300); return reply;"
        with self.page.tapped("EditMap", late_reply):
            self.page.drag((20, 5))
            self.page.click("#terrains [value=water]")
            self.page.drag((21, 5))
            self.page.click("#undo")
            self.page.wait_until(lambda: len(self.page.sent("EditMap")) == 3, "the undo")
        self.wait_for_cells(square((20, 5)))
        self.undo_the_last()

    def test_redo_puts_back_what_undo_took_until_the_next_stroke(self):
        self.dab((20, 5))
        self.undo_the_last()
        self.server.ask("edit", "field", "20,5=water")
        self.page.click("#redo")
        self.wait_for_cells({**square((20, 5)), (20, 5): "W"})
        self.undo_the_last(left={(20, 5): "W"})
        self.dab((10, 5), beside={(20, 5): "W"})
        self.page.wait_until(lambda: not self.page.find("#redo").is_enabled(), "nothing to redo")

    def test_outlasts_clicks_that_change_nothing(self):
        self.dab((20, 5))
        self.page.drag((20, 5))
        self.page.drag((30, -3))
        self.undo_the_last()

    def test_outlasts_a_failed_stroke_and_a_failed_undo(self):
        self.dab((20, 5))
        with self.page.tapped("EditMap", UNREACHABLE):
            self.page.drag((10, 5))
            self.page.wait_for_text("#message", "Could not paint: the server cannot be reached.")
            self.page.click("#undo")
            self.page.wait_for_text("#message", "Could not undo: the server cannot be reached.")
        self.undo_the_last()

    def test_knows_its_own_stroke_though_the_reply_was_lost(self):
        lose_once = f"const reply = await pass(); delete taps.EditMap; {UNREACHABLE}"
        with self.page.tapped("EditMap", lose_once):
            self.dab((20, 5))
        self.undo_the_last()

    def test_knows_its_own_stroke_and_undo_though_every_reply_was_lost(self):
        self.dab((10, 5))
        with self.page.tapped("EditMap", f"await pass(); {UNREACHABLE}"):
            self.dab((20, 5), beside=square((10, 5)))
            self.page.wait_for_text("#message", "Could not paint")
            self.page.click("#undo")
            self.page.wait_for_text("#message", "Could not undo")
        self.wait_for_cells(square((10, 5)))
        self.undo_the_last()

    def test_outlasts_edits_and_new_rules_while_the_tab_is_hidden(self):
        self.dab((20, 5))
        self.page.set_hidden(True)
        self.server.ask("edit", "field", "20,5=water")
        rules = {**RULES, "agents": {"default": {"costs": {"ground": 2}}}}
        self.server.ask("set-rules", "field", self.server.write("new.json", json.dumps(rules)))
        self.page.set_hidden(False)
        self.page.wait_for_text("#fast-cost", "60.00")
        self.undo_the_last(left={(20, 5): "W"})

    def test_ends_when_the_map_is_replaced_while_the_tab_is_hidden(self):
        self.dab((20, 5))
        self.page.set_hidden(True)
        self.server.ask("delete", "field")
        self.server.upload(width=WIDTH + 1)
        self.page.set_hidden(False)
        self.page.wait_for_text("#map-facts", f"{WIDTH + 1} × ")
        self.assertFalse(self.page.find("#undo").is_enabled())

    def test_keeps_a_symbol_that_another_edit_wrote(self):
        self.browser.execute_script("""return fetch("v1/rpc/EditMap", {
            method: "POST", headers: {"Content-Type": "application/json"}, body: arguments[0],
        }).then(() => {});""", json.dumps({"map": "field", "edits": [
            {"area": {"x": 19, "y": 4, "width": 3, "height": 3}, "terrain": "ground",
             "symbol": ","}]}))
        self.dab((20, 5))
        self.undo_the_last(left=square((20, 5), ","))

    def test_a_long_stroke_takes_one_request(self):
        side = 700
        rows = ["." * (side // 2) + "," * (side // 2)] * side
        self.server.upload(rows=rows)
        page = self.open(size=(side, side))
        page.wait_for_text("#fast-cost", "30.00")
        page.click("#terrains [value=wall]")
        page.set_slider("#brush", 15)
        page.drag(*[(x, y) for y in range(80, 680, 40) for x in (20, 680)])
        page.wait_until(lambda: self.rows()[640][680] == "@", "the end of the stroke")
        self.assertGreater("".join(self.rows()).count("@"), 200_000)
        before = len(page.sent("EditMap"))
        page.click("#undo")
        page.wait_until(lambda: self.rows() == rows, "the first cells")
        self.assertEqual(len(page.sent("EditMap")), before + 1)

    def test_a_finger_paints_but_a_pinch_does_not(self):
        self.page.touch([(20, 5)], [(20, 5)])
        self.wait_for_cells(square((20, 5)))
        self.page.touch([(10, 18)], [(12, 18)], [(12, 18), (20, 18)], [(8, 18), (26, 18)])
        self.page.wait_until(lambda: "view=" in self.browser.current_url, "the zoom")
        self.assertEqual(len(self.page.sent("EditMap")), 1)
        self.undo_the_last()


def square(middle, symbol="@"):
    """What the brush covers at its first size."""
    return {(middle[0] + dx, middle[1] + dy): symbol for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


if __name__ == "__main__":
    unittest.main(verbosity=2)
