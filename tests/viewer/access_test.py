"""Tokens in the viewer."""

import unittest

from viewer_case import ViewerCase
from selenium.webdriver.common.keys import Keys

TOKENS = ["token-that-writes", "token-that-reads read-only"]
# The browser takes this name for another machine's, but reaches it on loopback.
REMOTE_NAME = "viewer.test"


class AccessTest(ViewerCase):
    BROWSER_FLAGS = [f"--host-resolver-rules=MAP {REMOTE_NAME} 127.0.0.1", "--no-proxy-server"]

    def setUp(self):
        self.serve(tokens=TOKENS, flags=["--http-host", REMOTE_NAME])
        self.server.upload()

    def try_to_paint_as_a_reader(self, page):
        page.type("#token", "token-that-reads")
        page.wait_for_text("#fast-cost", "30.00")
        page.click("#tool-paint")
        page.drag((20, 12))
        page.wait_for_text("#sign-in", "token is read-only")

    def test_asks_for_a_token_and_for_a_better_one_to_paint(self):
        page = self.open()
        page.wait_for_text("#sign-in", "asks for a token")
        self.assertFalse(page.find("#plain-http").is_displayed())
        page.type("#token", "token-that-is-wrong")
        page.wait_for_text("#sign-in", "refused")
        self.try_to_paint_as_a_reader(page)
        self.assertNotIn("@", "".join(self.rows()))
        page.type("#token", "token-that-writes")
        page.wait_until(lambda: not page.find("#sign-in").is_displayed(), "the prompt to close")
        page.drag((20, 12))
        page.wait_for_text("#fast-cost", "34.00")
        self.assertNotIn("token-that", self.browser.current_url)

    def test_a_link_that_a_reader_drew_waits_in_its_form(self):
        page = self.open()
        page.wait_for_text("#sign-in", "asks for a token")
        page.type("#token", "token-that-reads")
        page.wait_for_text("#fast-cost", "30.00")
        page.click("#tool-link")
        page.drag((4, 12), (24, 12))
        page.click("#link-save")
        page.wait_for_text("#sign-in", "read-only. Enter another to save the link")
        page.type("#token", "token-that-writes")
        page.wait_until(lambda: not page.find("#sign-in").is_displayed(), "the prompt to close")
        page.click("#link-save")
        page.wait_for_text("#fast-cost", "11.00")

    def test_a_mistyped_token_leaves_the_good_one(self):
        page = self.open()
        page.wait_for_text("#sign-in", "asks for a token")
        self.try_to_paint_as_a_reader(page)
        page.type("#token", "token-that-wirtes")
        page.wait_for_text("#sign-in", "refused")
        page.find("#token").send_keys(Keys.ESCAPE)
        page.type("#goal", "30,12")
        page.wait_for_text("#fast-cost", "26.00")
        self.assertFalse(page.find("#sign-in").is_displayed())

    def test_sends_no_token_over_plain_http_until_the_user_says_so(self):
        host = self.server.http.replace("127.0.0.1", REMOTE_NAME)
        page = self.open(host=host)
        self.browser.execute_script("sessionStorage['gridwend-token'] = 'token-that-writes'")
        self.browser.refresh()
        page.wait_for_text("#sign-in", f"the network can read the token. Send it to {host}")
        page.type("#token", "token-that-writes")
        page.wait_for_text("#connection", "needs a token")
        self.assertEqual({request.get("token") for request in page.sent()}, {None})

        page.click("#plain-http")
        page.type("#token", "token-that-writes")
        page.wait_for_text("#fast-cost", "30.00")
        page.click("#tool-paint")
        page.drag((20, 12))
        page.wait_for_text("#fast-cost", "34.00")


if __name__ == "__main__":
    unittest.main(verbosity=2)
