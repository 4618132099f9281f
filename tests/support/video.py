"""Tiny clips, and servers on the loopback address that play them as cameras and web sites do."""

import base64
import contextlib
import http.server
import itertools
import os
import re
import socketserver
import struct
import subprocess
import threading
import time
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence

from support.cli import Background
from support.daemon import TIMEOUT

Color = tuple[int, int, int]
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def ffmpeg(*words: Any, stdin: bytes = b"") -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, words)], input=stdin,
                          stdout=subprocess.PIPE, check=True, timeout=TIMEOUT).stdout


def clip(path: Any, colors: Sequence[Color], *words: Any, rate: Any = 10) -> bytes:
    """H.264 at 64x48, with a frame for each colour. With the path "-", returns the bytes."""
    return ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "64x48", "-r", rate, "-i", "-",
                  "-c:v", "libx264", "-qp", "1", "-preset", "ultrafast", "-pix_fmt", "yuv420p",
                  *words, path, stdin=b"".join(bytes(color) * 64 * 48 for color in colors))


def counting(count: int) -> list[Color]:
    """Greys from which `frame_number` tells which frame is on show."""
    return [(20 + 4 * i, 20 + 4 * i, 20 + 4 * i) for i in range(count)]


def middle(daemon: Any) -> Any:
    return daemon.pixels(x="50%", y="50%", w=1, h=1)[0, 0].astype(int)


def frame_number(daemon: Any) -> int:
    return round((int(middle(daemon)[1]) - 20) / 4)


def shows(daemon: Any, color: Color) -> bool:
    return bool(abs(middle(daemon) - color).max() < 12)


def player(daemon: Any, source: Any, *words: str, **settings: Any) -> Background:
    return Background(daemon.build / "scanout", "video", "v", f"file={source}", "w=100%", "h=100%",
                      "fit=stretch", *words, env={**daemon.env, "no_proxy": "*"}, **settings)


def descendants(pid: int) -> dict[int, bytes]:
    """The arguments of a process and of all under it, as the list of processes has them."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        found = {pid: Path(f"/proc/{pid}/cmdline").read_bytes()}
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            found.update(descendants(int(child)))
        return found
    return {}


def decoders(pid: int) -> list[int]:
    """Those that have written a frame. A camera's next decoder waits with no input."""
    def has_written(child: int) -> bool:
        with contextlib.suppress(OSError):
            return "wchar: 0\n" not in Path(f"/proc/{child}/io").read_text()
        return False

    return [child for child, words in descendants(pid).items()
            if b"rgb24" in words and has_written(child)]


class Server(socketserver.ThreadingTCPServer):
    """Serves from its `with` on. `requests` lists what it was asked."""

    daemon_threads = True

    def __init__(self, handler: Any) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.requests: list[str] = []
        self.closed = threading.Event()

    def __enter__(self) -> Any:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception: Any) -> None:
        self.closed.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *request: Any) -> None:
        """A player hangs up whenever it likes."""


class WebHandler(http.server.BaseHTTPRequestHandler):
    server: "WebServer"

    def log_message(self, *message: Any) -> None:
        self.server.requests.append(self.path)

    def do_GET(self) -> None:
        path = self.server.folder / os.path.basename(self.path.split("?")[0])
        if not path.is_file():
            return self.send_error(404)
        data = path.read_bytes()
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0").split("-")[0]))
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        self.wfile.write(data[start:])


class WebServer(Server):
    def __init__(self, folder: Path) -> None:
        super().__init__(WebHandler)
        self.folder = folder


class CameraHandler(socketserver.StreamRequestHandler):
    server: "Camera"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        while lines := list(iter(lambda: self.read_line().strip(), "")):
            headers = dict(line.split(": ", 1) for line in lines[1:])
            method = lines[0].split()[0]
            self.server.requests.append(method)
            status, extra, body = self.answer(method, headers)
            self.wfile.write(f"RTSP/1.0 {status}\r\nCSeq: {headers['CSeq']}\r\nSession: 1\r\n"
                             f"{extra}Content-Length: {len(body)}\r\n\r\n{body}".encode())
            if method == "PLAY" and self.interleaved:
                threading.Thread(target=self.stream, daemon=True).start()

    def read_line(self) -> str:
        """Skips the player's own reports, which are packets among its requests."""
        while self.rfile.peek(1)[:1] == b"$":  # type: ignore[attr-defined]
            self.rfile.read(struct.unpack(">2xH", self.rfile.read(4))[0])
        return self.rfile.readline().decode()

    def answer(self, method: str, headers: dict[str, str]) -> tuple[str, str, str]:
        login = self.server.login
        if login and headers.get("Authorization") != f"Basic {base64.b64encode(login).decode()}":
            return "401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"\r\n', ""
        if method == "DESCRIBE":
            sets = ",".join(base64.b64encode(unit).decode() for unit in self.server.parameters)
            return "200 OK", "Content-Type: application/sdp\r\n", (
                "v=0\r\ns=Door\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:1\r\n"
                f"a=fmtp:96 packetization-mode=1;sprop-parameter-sets={sets}\r\n")
        if method == "SETUP":
            self.interleaved = "TCP" in headers["Transport"]
            return "200 OK", f"Transport: {headers['Transport']}\r\n", ""
        return "200 OK", "", ""

    def stream(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            for count, unit in enumerate(self.server.frames()):
                packet = struct.pack(">BBHII", 0x80, 0xe0, count, 9000 * count, 1) + unit
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)


class Camera(Server):
    """
    RTSP behind NAT: it agrees to UDP, which never arrives. It sends its colours over and over, and
    the first alone is a key frame. While `allowed` is a number, it stops after that many frames.
    """

    def __init__(self, colors: Sequence[Color], *words: Any, login: bytes = b"",
                 period: float = 0.02) -> None:
        super().__init__(CameraHandler)
        stream = clip("-", colors, "-g", len(colors), "-threads", 1, *words, "-f", "h264")
        units = [unit for unit in re.split(b"\0?\0\0\1", stream) if unit]
        self.parameters = [unit for unit in units if unit[0] & 31 in (7, 8)]
        self.units = [unit for unit in units if unit[0] & 31 in (1, 5)]
        self.login, self.period, self.sent = login, period, 0
        self.allowed: Optional[int] = None

    def frames(self) -> Iterator[bytes]:
        for unit in itertools.cycle(self.units):
            while self.allowed is not None and self.sent >= self.allowed:
                if self.closed.wait(0.01):
                    return
            yield unit
            self.sent += 1
            time.sleep(self.period)
