"""The viewer's paths, layers and maps."""

import re
import unittest

from viewer_case import HEIGHT, PATH_COLOR, RULES, WIDTH, ViewerCase


class ViewerTest(ViewerCase):
    def test_dragging_the_goal_and_painting_a_wall_move_the_path(self):
        page = self.open_field()
        page.drag((34, 12), (32, 8), (30, 12))
        page.wait_for_text("#fast-cost", "26.00")
        page.wait_for_text("#verdict", "Optimal.")
        self.assertFalse(page.find("#exact-row").is_displayed())
        self.assertRegex(page.text("#fast-time"), r"^[\d.]+ [µm]?s$")
        page.wait_until(lambda: page.color_at((20, 12)) == PATH_COLOR, "the straight path")

        page.click("#terrains [value=wall]")
        page.drag((20, 8), (20, 16))
        page.wait_for_text("#fast-cost", "38.00")
        page.wait_until(lambda: page.color_at((20, 12)) != PATH_COLOR, "the path to move")
        self.assertEqual([row[18:23] for row in self.rows()[6:19]],
                         ["....."] + [".@@@."] * 11 + ["....."])

        page.click("#undo")
        page.wait_for_text("#fast-cost", "26.00")
        self.assertEqual(set("".join(self.rows())), {"."})

    def test_follows_edits_by_others_and_says_why_there_is_no_path(self):
        page = self.open_field()
        self.server.ask("edit", "field", f"20,0,1,{HEIGHT}=water")
        page.wait_for_text("#verdict", "default would have to cross water, first at 20,12")
        self.server.ask("edit", "field", "20,3=ground")
        page.wait_for_text("#fast-cost", "48.00")
        page.click("#agents [value=giant]")
        page.wait_for_text("#verdict", "the gap at 20,3 is too narrow for 3×3")
        page.type("#goal", "19,12")
        page.wait_for_text("#verdict", "The goal is blocked: giant would have to cross water")
        page.type("#start", "39,0")
        page.wait_for_text("#verdict", "hangs over the edge, unless the start moves to 37,0")

    def test_blames_the_corner_that_a_step_cannot_cut(self):
        self.serve()
        self.server.upload(rules={**RULES, "diagonals": "strict"})
        self.server.ask("edit", "field", "20,0,1,12=water", "21,12,1,12=water")
        page = self.open()
        page.wait_until(lambda: re.search("first at (20,11|21,12)", page.text("#verdict")),
                        "a side of the corner")

    def test_each_layer_draws_and_clears(self):
        page = self.open_field()

        page.wait_until(lambda: page.find("#view").get_attribute("aria-busy") == "false", "detail")
        # A patch of bare ground on a cluster's border, in range of the start and off the path.
        plain = page.brightness_around((16, 8))
        for layer in ["clearance", "regions", "flow", "range", "clusters", "graph"]:
            page.click(f"#layers [value={layer}]")
            page.wait_until(lambda: page.brightness_around((16, 8)) != plain, f"{layer} to show")
            page.click(f"#layers [value={layer}]")
            page.wait_until(lambda: page.brightness_around((16, 8)) == plain, f"{layer} to go")
        self.assertFalse(page.find("#message").is_displayed())

    def test_picks_up_maps_as_they_come_and_go(self):
        self.serve()
        page = self.open(link="")
        page.wait_for_text("#empty", "no maps yet")
        self.server.upload()
        page.wait_for_text("#verdict", "ptim")
        page.wait_for_text("#methods", "FindPath")
        self.server.upload(width=8)
        page.wait_for_text("#map-facts", "8 × 24")

    def test_waits_for_a_deleted_map_and_stops_painting(self):
        page = self.open_field()
        self.server.upload("other", width=9)
        page.click("#tool-paint")
        self.server.ask("delete", "field")
        page.wait_for_text("#missing", 'There is no map "field"')
        page.wait_for_text("#map", "other")
        self.assertEqual(page.find("#map").get_attribute("value"), "field")
        self.assertTrue(page.find("#tool-move").is_selected())
        self.server.upload(width=8)
        page.wait_for_text("#map-facts", "8 × 24")
        self.assertFalse(page.find("#missing").is_displayed())

        page.click("#tool-paint")
        page.click("#map [value=other]")
        page.wait_for_text("#map-facts", "9 × 24")
        self.assertTrue(page.find("#tool-move").is_selected())

    def test_says_what_a_link_names_wrongly(self):
        self.serve()
        self.server.upload()
        page = self.open("map=feild")
        page.wait_for_text("#missing", 'There is no map "feild"')
        page = self.open("map=field&agent=gaint")
        page.wait_for_text("#agent-note", 'no agent "gaint", so "default" is shown')
        page.click("#agents [value=giant]")
        self.assertEqual(page.text("#agent-note"), "")

    def test_states_a_ratio_only_from_the_best_of_several_times(self):
        page = self.open_field(quality="compact")
        page.wait_for_text("#exact-cost", "30.00")
        # The hierarchy takes 1 ms. Exact A* takes 5 ms, but its first run is held up.
        self.browser.execute_script("""
            const [send, verdict] = [fetch, document.getElementById("verdict")];
            let exactRuns = 0;
            window.verdicts = new Set();
            new MutationObserver(() => verdicts.add(verdict.textContent))
                .observe(verdict, {childList: true});
            window.fetch = async (address, request) => {
                const response = await send(address, request);
                if (!request.body.includes('"x":30')) return response;
                const time = !request.body.includes('"exact":true') ? 1 : exactRuns++ ? 5 : 900;
                const headers = {"Server-Timing": `work;dur=${time}`};
                return new Response(response.body, {headers});
            };""")
        page.type("#goal", "30,12")
        page.wait_for_text("#verdict", "Optimal, 5× faster")
        self.assertNotIn("900×", "".join(self.browser.execute_script("return [...verdicts]")))

    def test_shows_the_editors_coordinates(self):
        self.serve()
        level = self.server.write("a.tmx", f"""<map infinite="1" tilewidth="8" tileheight="8">
            <objectgroup name="Walls">
            <object x="-16" y="0" width="{8 * WIDTH}" height="{8 * HEIGHT}"/>
            </objectgroup></map>""")
        self.server.ask("upload", "field", level)
        page = self.open()
        page.wait_for_text("#map-facts", "origin -2,0")
        page.drag((7, 3))
        page.wait_for_text("#cursor", "7,3 (editor 5,3)")

    def test_carries_on_after_the_server_restarts(self):
        page = self.open_field()
        self.server.kill()
        page.wait_for_text("#connection", "no connection")
        self.server.start()
        self.server.ask("edit", "field", "20,12=wall")
        page.wait_for_text("#fast-cost", "32.00")

    def test_names_stay_text(self):
        markup = "<b>bold</b>&amp;"
        rules = {"terrains": {markup: ".", "constructor": "@"},
                 "agents": {markup: {"costs": {markup: 1}}}}
        self.serve()
        self.server.upload(rules=rules)
        self.server.ask("edit", "field", "34,12=constructor")
        page = self.open()
        page.wait_for_text("#verdict", f"{markup} would have to cross constructor")
        page.wait_for_text("#agents", markup)
        page.wait_for_text("#terrains", markup)
        self.assertEqual(self.browser.execute_script("return document.querySelector('b')"), None)


if __name__ == "__main__":
    unittest.main(verbosity=2)
