"""The live view's page, in Debian's Chromium."""

import base64
import os
import shutil

import numpy as np
import pytest

from support.cli import stored
from support.daemon import Daemon, wait_for
from support.machine import require_tools
from support.servers import WebServer
from support.view import View, decode

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
PANEL = """stat word value=one
           slider level 0 unit=% on=true
           toggle lamp off on=true"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def find(self, name):
        return self.driver.find_element("id", name)

    def picture(self):
        url = self.driver.execute_script("return canvas.toDataURL()")
        return decode(base64.b64decode(url.split(",")[1])) if len(url) > 9 else None

    def await_picture(self, expected):
        wait_for(lambda: np.array_equal(self.picture(), expected()), 60)

    def await_text(self, name, condition):
        wait_for(lambda: condition(self.find(name).text), 60)

    def drag(self, *points):
        """Presses at the first point of the screen, and lifts at the last."""
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        box, actions = self.find("canvas").rect, ActionBuilder(self.driver, duration=20)
        scale = box["width"] / self.picture().shape[1]
        for index, (x, y) in enumerate(points):
            actions.pointer_action.move_to_location(box["x"] + x * scale, box["y"] + y * scale)
            if not index:
                actions.pointer_action.pointer_down()
        actions.pointer_action.pointer_up()
        actions.perform()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    require_tools("chromium", "chromedriver")
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update", "no-proxy-server",
                 "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "window-size=1000,800",
                 f"user-data-dir={tmp_path_factory.mktemp('chromium')}",
                 *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    driver = webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))
    yield Page(driver)
    driver.quit()


def test_edits_mistakes_sizes_and_themes_of_a_file(page, plain_build, tmp_path):
    from selenium.webdriver.support.select import Select

    def served():
        response = view.fetch("screen.png")
        return decode(response.body) if response.status == 200 else []

    path = tmp_path / "<b>panel"
    path.write_text(PANEL)
    with View(plain_build, os.environ, path) as view:
        page.driver.get(view.url)
        wait_for(lambda: len(np.unique(served())) > 9)
        page.await_picture(served)
        before = page.picture()
        path.write_text(PANEL.replace("one", "two"))
        wait_for(lambda: not np.array_equal(served(), before))
        page.await_picture(served)

        path.write_text(PANEL + "\nstat x '<img src=x onerror=alert(1)>'=1")
        page.await_text("mistakes", lambda text: "<b>panel:4: " in text and "<img src" in text)
        assert not page.driver.find_elements("css selector", "img, b")
        path.write_text(PANEL)
        page.await_text("mistakes", lambda text: not text)

        Select(page.find("size")).select_by_visible_text("320x240")
        wait_for(lambda: page.picture().shape == (240, 320, 3), 60)
        for theme, is_light in ("light", True), ("The file's theme", False):
            Select(page.find("theme")).select_by_visible_text(theme)
            wait_for(lambda: (page.picture()[0, 0].min() > 128) == is_light, 60)
        page.await_picture(served)


def test_drags_keys_and_a_daemon_that_comes_and_goes(page, plain_build, tmp_path):
    def start():
        daemon = Daemon(plain_build, tmp_path, size="480x320")
        daemon.batch([{"op": "slider", "id": "level", "value": 0,
                       "x": 0, "y": 0, "w": 480, "h": 120},
                      {"op": "items", "id": "list", "x": 0, "y": 120, "w": 480, "h": 200,
                       "rows": [[f"Row {i}"] for i in range(50)]}])
        return daemon

    daemon = start()
    with View(plain_build, daemon.env, "--touch") as view:
        page.driver.get(view.url)
        page.await_picture(daemon.pixels)
        page.drag((30, 90), (200, 90), (479, 90))
        wait_for(lambda: stored(daemon, "level")["value"] == 100)
        rows = daemon.pixels()[120:]
        page.drag((200, 300), (200, 240), (200, 170))
        wait_for(lambda: not np.array_equal(daemon.pixels()[120:], rows))
        page.find("canvas").send_keys("\ue014\ue007\ue012")  # Right, Enter and Left.
        wait_for(lambda: stored(daemon, "level")["value"] < 100)

        daemon.stop()
        page.await_text("notice", lambda text: "Not live since" in text and "daemon" in text)
        daemon = start()
        page.await_text("notice", lambda text: not text)
        page.await_picture(daemon.pixels)
        daemon.ok("display", power=False)
        page.await_text("notice", lambda text: "off" in text)
    page.await_text("notice", lambda text: "does not answer" in text)
    daemon.stop()


def test_a_page_of_another_origin_gets_nothing_even_with_the_token(page, start_plain):
    daemon = start_plain()
    daemon.ok("toggle", id="t", value=False)
    with View(daemon.build, daemon.env, "--touch") as view, WebServer({"/": "<p>"}) as web:
        page.driver.get(web.url)
        outcomes = page.driver.execute_async_script("""
            const [url, done] = arguments, image = new Image(), touch = {x: 80, y: 60};
            const loaded = new Promise((resolve, reject) =>
                Object.assign(image, {onload: resolve, onerror: reject, src: url + "screen.png"}));
            Promise.allSettled([loaded, fetch(url + "frame"), fetch(url + "input", {
                method: "POST", mode: "no-cors",
                body: JSON.stringify([{...touch, finger: "down"}, {...touch, finger: "up"}])})
            ]).then(results => done(results.map(result => result.status)));""", view.url)
        view.fetch("screen.png")
    assert outcomes[:2] == ["rejected"] * 2 and stored(daemon, "t")["value"] is False
