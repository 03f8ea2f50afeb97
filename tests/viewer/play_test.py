"""The viewer's turns and crowds."""

import json
import unittest

from viewer_case import HEIGHT, RULES, ViewerCase

FIRST_PARTY = (88, 166, 255)


class PlayTest(ViewerCase):
    def test_movement_points_split_the_path_into_turns(self):
        page = self.open_field()
        page.wait_until(lambda: page.find("#view").get_attribute("aria-busy") == "false", "detail")
        plain = page.brightness_around((12, 12), 8)
        page.type("#turn", "8")
        page.wait_for_text("#verdict", "4 turns, with 2 points left.")
        page.wait_until(lambda: page.brightness_around((12, 12), 8) > plain, "the first turn's end")

        page.click("#tool-stops")
        page.drag((6, 0), (6, HEIGHT - 1))
        page.wait_for_text("#verdict", "5 turns, with 4 points left.")
        page.type("#turn", "0.5")
        page.wait_for_text("#verdict", "default would need 1 point a turn")

    def test_bad_movement_points_are_explained(self):
        page = self.open_field()
        for points in ("0", "-3", "e"):
            page.type("#turn", points)
            page.wait_for_text("#turn-note", "Turns are off: give a number of at least 0.01.")
            page.type("#turn", "8")
            page.wait_for_text("#verdict", "4 turns")
            self.assertEqual(page.text("#turn-note"), "")

    def test_units_go_where_they_are_sent_and_round_a_new_wall(self):
        page = self.open_field()
        page.click("#tool-place")
        page.drag((4, 4))
        page.click("#tool-order")
        page.drag((1, 1), (7, 7))
        page.wait_for_text("#crowd-note", "9 idle, 9 selected")
        page.drag((5, 4))
        page.wait_for_text("#crowd-note", "9 idle, 1 selected")

        page.click("#pause")
        page.drag((30, 4))
        page.wait_for_text("#crowd-note", "1 moving")
        self.server.ask("edit", "field", "10,0,1,20=wall")
        page.wait_for_text("#map-facts", "version 2")
        page.set_slider("#pace", 60)
        page.click("#pause")
        page.wait_for_text("#crowd-note", "1 arrived, 8 idle")
        page.wait_until(lambda: page.color_at((30.25, 4)) == FIRST_PARTY, "the unit")
        # 25 steps across, and 16 down to the wall's end and back.
        self.assertGreaterEqual(int(page.text("#crowd-facts").split()[-1]), 57)
        last = json.loads(page.sent("PlanCrowd")[-1]["body"])
        self.assertEqual(last["ticks"], 16)
        self.assertTrue(any(unit["state"] for unit in last["units"]))

    def test_two_armies_of_mixed_sizes_change_ends(self):
        self.serve()
        self.server.upload(rules={**RULES, "diagonals": "strict"})
        page = self.open("map=field&start=4,12&goal=34,12&armies")
        page.wait_for_text("#crowd-facts", "14 units")
        page.set_slider("#pace", 60)
        page.wait_for_text("#crowd-note", "14 arrived")
        around_the_goal = [(x, y) for x in range(33, 38) for y in range(11, 16)]
        self.assertIn(FIRST_PARTY, map(page.color_at, around_the_goal))


if __name__ == "__main__":
    unittest.main(verbosity=2)
