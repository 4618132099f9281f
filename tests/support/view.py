"""scanout view in the background, and plain requests to it."""

import base64
import http.client
import io
import json
from urllib.parse import urlsplit

import numpy as np
from PIL import Image

from support.cli import Background, read_line
from support.daemon import TIMEOUT, wait_for


def decode(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


class View(Background):
    """For a `with` block, at whose end it must exit cleanly."""

    def __init__(self, build, env, *words, desktop=None):
        env = {**env, "DISPLAY": "", "WAYLAND_DISPLAY": "", **(desktop or {})}
        super().__init__(build / "scanout", "view", *words, env=env)
        self.url = read_line(self.stdout).strip()
        assert self.url, self.stderr.read()
        self.address = urlsplit(self.url)
        self.answer, self.picture = {"serial": 0, "status": 0}, None

    def __exit__(self, *exception):
        if self.poll() is None:
            self.terminate()
            assert self.wait(TIMEOUT) == 0, self.stderr.read()
        return super().__exit__(*exception)

    def send(self, path, body=None, **headers):
        """Starts a request. A path without a slash at its start follows the token."""
        connection = http.client.HTTPConnection(self.address.hostname, self.address.port,
                                                timeout=TIMEOUT)
        connection.request("GET" if body is None else "POST",
                           path if path.startswith("/") else self.address.path + path,
                           body if isinstance(body, (bytes, type(None))) else json.dumps(body),
                           {name.replace("_", "-"): value for name, value in headers.items()})
        return connection

    def fetch(self, path, body=None, **headers):
        connection = self.send(path, body, **headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def follow(self, screen=1):
        """Takes the next answer into `picture`, as the page does. Returns its size in bytes."""
        body = self.fetch("frame?screen={}&since={serial}&status={status}".format(
            screen, **self.answer)).body
        self.answer = answer = json.loads(body)
        for patch in answer.get("patches", []):
            if self.picture is None or self.picture.shape != (answer["height"], answer["width"], 3):
                self.picture = np.zeros((answer["height"], answer["width"], 3), np.uint8)
            pixels = decode(base64.b64decode(patch["data"]))
            self.picture[patch["y"]:, patch["x"]:][:len(pixels), :len(pixels[0])] = pixels
        return len(body)

    def follow_until(self, expected):
        """Follows until the picture is that array."""
        wait_for(lambda: np.array_equal(self.picture, expected) or not self.follow())
