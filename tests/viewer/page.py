"""The viewer in headless Chromium, driven as a person would drive it."""

import contextlib
import os
import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage""".split()

# The same arithmetic as the viewer's when it fits a map to the canvas.
PIXEL_OF_CELL = """
    const [x, y, width, height] = arguments;
    const canvas = document.getElementById("view");
    const scale = Math.min(canvas.clientWidth / width, canvas.clientHeight / height, 64);
    const pixel = [canvas.clientWidth / 2 + (x + 0.5 - width / 2) * scale,
                   canvas.clientHeight / 2 + (y + 0.5 - height / 2) * scale].map(Math.floor);
"""

# Lets a test stand between the page and its server, one method at a time.
TAP = """
    const send = fetch;
    window.taps = {};
    window.sent = [];
    window.pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    window.fetch = (address, request) => {
        const method = address.split("/").at(-1);
        sent.push({method, body: request.body, token: request.headers.Authorization});
        return (taps[method] ?? ((pass) => pass()))(() => send(address, request), request);
    };
"""
UNREACHABLE = "throw new TypeError('Failed to fetch');"


def start_browser(*flags):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in [*FLAGS, "--window-size=1280,900", *flags]:
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": f"{{{TAP}}}"})
    return browser


class Page:
    def __init__(self, browser, host, map_size, link=""):
        self.browser = browser
        self.map_size = map_size
        browser.get("about:blank")
        browser.get_log("browser")
        browser.get(f"http://{host}/#{link}")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).text

    def click(self, selector):
        self.wait_until(lambda: self.find(selector).click() is None, f"{selector} to appear")

    def type(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    def wait_until(self, condition, what):
        wait = WebDriverWait(self.browser, 60, 0.05, [StaleElementReferenceException])
        try:
            wait.until(lambda _: condition())
        except TimeoutException:
            seen = f"{self.text('body')}\n{self.browser.get_log('browser')}"
            raise AssertionError(f"waited in vain for {what}. The page has:\n{seen}") from None

    def wait_for_text(self, selector, text):
        self.wait_until(lambda: text in self.text(selector), f"{text!r} in {selector}")

    def color_at(self, cell):
        read = "return [...canvas.getContext('2d').getImageData(...pixel, 1, 1).data];"
        return tuple(self.browser.execute_script(PIXEL_OF_CELL + read, *cell, *self.map_size))[:3]

    def brightness_around(self, cell, reach=40):
        read = f"""const [left, top] = pixel.map((at) => at - {reach});
                   const pen = canvas.getContext("2d");
                   const {{data}} = pen.getImageData(left, top, {2 * reach}, {2 * reach});
                   return data.reduce((sum, byte) => sum + byte);"""
        return self.browser.execute_script(PIXEL_OF_CELL + read, *cell, *self.map_size)

    def pixel_of(self, cell):
        """In the window."""
        script = PIXEL_OF_CELL + "return [pixel[0] + canvas.getBoundingClientRect().x, pixel[1]];"
        return self.browser.execute_script(script, *cell, *self.map_size)

    def drag(self, *cells):
        actions = webdriver.ActionChains(self.browser, duration=20)
        mouse = actions.w3c_actions.pointer_action
        for index, cell in enumerate(cells):
            mouse.move_to_location(*self.pixel_of(cell))
            if index == 0:
                mouse.pointer_down()
        mouse.pointer_up()
        actions.perform()

    def touch(self, *moments):
        """Each moment lists the cells that fingers are on. They all lift after the last."""
        fingers = 0
        for cells in [*moments, []]:
            kind = "End" if not cells else "Start" if len(cells) > fingers else "Move"
            fingers = len(cells)
            points = [dict(zip(["id", "x", "y"], [index, *self.pixel_of(cell)]))
                      for index, cell in enumerate(cells)]
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent",
                                         {"type": f"touch{kind}", "touchPoints": points})

    def set_slider(self, selector, value):
        self.browser.execute_script("""const [slider, value] = arguments;
            slider.value = value;
            slider.dispatchEvent(new Event("input"));""", self.find(selector), value)

    def set_hidden(self, hidden):
        """As when another tab comes to the front, which headless Chromium does not do."""
        self.browser.execute_script("""
            Object.defineProperty(document, "hidden", {value: arguments[0], configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));""", hidden)

    @contextlib.contextmanager
    def tapped(self, method, script):
        """Runs `script` in place of each request of a method. There, `pass()` sends it."""
        self.browser.execute_script(f"taps.{method} = async (pass, request) => {{ {script} }};")
        yield
        self.browser.execute_script(f"delete taps.{method};")

    def sent(self, method=None):
        requests = self.browser.execute_script("return sent")
        return [request for request in requests if method in (None, request["method"])]

    def faults(self):
        """Script errors and breaches of the content security policy, but not refused requests."""
        return [entry for entry in self.browser.get_log("browser") if entry["source"] != "network"]
