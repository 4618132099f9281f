"""`scanout video file=`: files, web addresses and cameras, through the ffmpeg that is on $PATH."""

import http.server
import json
import signal
import time

import numpy as np
import pytest
from PIL import Image

from support.cli import read_line, stored
from support.color_spaces import HLG, PQ, signal_of
from support.daemon import wait_for
from support.machine import require_tools
from support.pictures import difference, encode
from support.video import (BLUE, GREEN, RED, Camera, Server, WebServer, clip, counting, decoders,
                           descendants, ffmpeg, frame_number, middle, player, shows)

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def tools():
    require_tools("ffmpeg", "ffprobe")


@pytest.fixture
def web(tmp_path):
    with WebServer(tmp_path) as server:
        yield server


@pytest.fixture(params=["file", "http"])
def place(request, tmp_path, web):
    """The start of the address of a file in tmp_path."""
    return f"{tmp_path}/" if request.param == "file" else f"http://{web.host}/"


def is_stale(daemon):
    return daemon.ok("get", id="v")["stale"]


def wait_for_frame(daemon, low, high=50):
    """The first frame seen from `low` to `high`, and a moment just after it showed."""
    wait_for(lambda: low <= frame_number(daemon) <= high)
    return frame_number(daemon), time.monotonic()


@pytest.mark.parametrize("name", ["-i concat:a.mp4", "a.ts"])
def test_a_file_loops_and_comes_back_after_a_clear(daemon, tmp_path, name):
    clip(tmp_path / name, [RED] * 3 + [BLUE] * 3)
    with player(daemon, name, cwd=tmp_path):
        for _ in range(2):
            for color in RED, BLUE, RED:
                wait_for(lambda: shows(daemon, color))
            daemon.ok("clear")


def test_a_recording_keeps_its_speed_and_pauses_while_hidden(daemon, place, tmp_path, web):
    clip(tmp_path / "a.mp4", counting(50), "-g", 10)
    began = time.monotonic()
    with player(daemon, place + "a.mp4", "ttl=1s") as playing:
        number, when = wait_for_frame(daemon, 22)
        assert when - began >= (number - 1) / 10
        daemon.ok("set", id="v", visible=False)
        wait_for(lambda: not decoders(playing.pid))
        requests = len(web.requests)
        wait_for(lambda: is_stale(daemon) or daemon.ok("get", id="v")["age"] > 0.2)
        wait_for(lambda: daemon.ok("get", id="v")["age"] < 0.2)
        assert len(web.requests) == requests and not decoders(playing.pid)
        daemon.ok("set", id="v", visible=True)
        paused = frame_number(daemon)
        wait_for(lambda: frame_number(daemon) != paused)
        assert frame_number(daemon) > paused >= number


def test_frames_that_are_far_apart_all_show(daemon, place, tmp_path):
    """The player renews the object while it holds a frame."""
    clip(tmp_path / "a.mp4", [RED, GREEN, BLUE], rate="2/3")
    with player(daemon, place + "a.mp4", "ttl=1s"):
        for color in RED, GREEN:
            wait_for(lambda: shows(daemon, color))
        ages = []
        wait_for(lambda: ages.append(daemon.ok("get", id="v")["age"]) or shows(daemon, BLUE))
        assert (np.diff(ages) < 0).sum() >= 2


def test_live_hls_comes_at_its_own_speed(daemon, tmp_path, web):
    clip(tmp_path / "all.m3u8", counting(40), "-g", 10, "-hls_time", 1, "-hls_list_size", 0)
    (tmp_path / "live.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:1\n" + "".join(
        f"#EXTINF:1,\nall{i}.ts\n" for i in range(3)))
    began = time.monotonic()
    with player(daemon, f"http://{web.host}/live.m3u8"):
        number, when = wait_for_frame(daemon, 20)
        assert when - began >= (number - 1) / 10
        with (tmp_path / "live.m3u8").open("a") as playlist:
            playlist.write("#EXTINF:1,\nall3.ts\n")
        wait_for_frame(daemon, 32)
        assert web.requests.count("/all3.ts") == 1


def test_a_playlist_cannot_name_a_local_file(daemon, tmp_path, web):
    clip(tmp_path / "private.ts", [RED] * 10)
    (tmp_path / "a.m3u8").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n"
                                     f"file://{tmp_path}/private.ts\n#EXT-X-ENDLIST\n")
    with player(daemon, f"http://{web.host}/a.m3u8"):
        wait_for(lambda: stored(daemon, "v").get("note"))
        assert not daemon.pixels().any()


def test_a_stream_that_drops_turns_stale_and_returns(daemon):
    colors = ["lime"]

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if colors[-1] else 503)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            while color := colors[-1]:
                jpeg = encode(Image.new("RGB", (160, 120), color), "JPEG")
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n"
                                 b"Content-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg))
                time.sleep(0.03)

    with Server(Handler) as server, player(daemon, f"http://{server.host}/", "note=Mine"):
        wait_for(lambda: shows(daemon, GREEN))
        colors.append(None)
        wait_for(lambda: stored(daemon, "v")["note"] == "the server failed" and is_stale(daemon))
        colors.append("blue")
        wait_for(lambda: shows(daemon, BLUE))
        assert stored(daemon, "v")["note"] == "Mine"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_camera_behind_nat_shows_and_is_hung_up_on(daemon, ending):
    with Camera([GREEN] * 10, login=b"admin:it's") as camera, player(
            daemon, f"RTSP://admin:it's@{camera.host}/door") as playing:
        wait_for(lambda: shows(daemon, GREEN))
        playing.send_signal(ending)
        wait_for(lambda: "TEARDOWN" in camera.requests)
        assert camera.requests.count("PLAY") == 1


def test_a_hidden_camera_is_not_decoded_and_needs_no_new_key_frame(daemon):
    with Camera(counting(55)) as camera:
        camera.allowed = 25
        with player(daemon, f"rtsp://{camera.host}/door") as playing:
            wait_for_frame(daemon, 15)
            daemon.ok("set", id="v", visible=False)
            wait_for(lambda: not decoders(playing.pid) and daemon.stats()["memory"] < 1 << 20)
            camera.allowed = 50
            wait_for(lambda: camera.sent == 50)
            assert not decoders(playing.pid)
            daemon.ok("set", id="v", visible=True)
            wait_for_frame(daemon, 40)
            assert camera.requests.count("PLAY") == 1


@pytest.mark.parametrize("login", ["admin:secret", "admin:se@cret"])
def test_a_refused_login_is_told_once_and_its_secrets_nowhere(daemon, login):
    with Camera([RED], login=b"admin:other") as camera, player(
            daemon, f"rtsp://{login}@{camera.host}/hidden?token=private") as playing:
        seen = []
        wait_for(lambda: stored(daemon, "v"))
        wait_for(lambda: seen.extend(descendants(playing.pid).values())
                 or stored(daemon, "v").get("note"))
        assert stored(daemon, "v")["note"] == "the login was refused" and is_stale(daemon)
        message = read_line(playing.stderr)
        assert message == f"scanout: rtsp://{camera.host}: the login was refused\n"
        requests = len(camera.requests)
        time.sleep(1.5)
        assert len(camera.requests) == requests
        public = b" ".join(seen).decode() + json.dumps(daemon.ok("dump")) + daemon.log()
        assert "ffmpeg" in public
        assert not any(secret in public for secret in ("admin", "cret", "hidden", "private"))


def test_a_password_with_a_slash_is_not_taken_for_a_host(daemon, web):
    with player(daemon, f"http://{web.host}/cret@127.0.0.1/door") as playing:
        assert read_line(playing.stderr) == "scanout: http://: not found on the server\n"


def test_a_file_that_is_no_video_is_refused_by_name(daemon, tmp_path):
    (tmp_path / "a.mp4").write_text("not a video")
    done = daemon.cli("video", "v", f"file={tmp_path}/a.mp4", status=1)
    assert done.stderr.endswith(b"a.mp4: not a video that ffmpeg knows\n")


def test_a_phone_s_video_stands_upright(daemon, tmp_path, place):
    frame = np.zeros((48, 64, 3), np.uint8)
    frame[:, :32] = RED
    ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "64x48", "-i", "-", "-pix_fmt", "yuv420p",
           tmp_path / "a.mp4", stdin=frame.tobytes() * 5)
    # The track's matrix, as a phone that is held upright writes it: a quarter turn clockwise.
    head, box, rest = (tmp_path / "a.mp4").read_bytes().partition(b"tkhd")
    matrix = np.array([0, 1 << 16, 0, -1 << 16, 0], ">i4").tobytes()
    (tmp_path / "a.mp4").write_bytes(head + box + rest[:40] + matrix + rest[60:])
    with player(daemon, place + "a.mp4"):
        wait_for(lambda: daemon.pixels().any())
        assert difference(daemon.pixels()[[20, 100], 140], [RED, (0, 0, 0)]) < 12


@pytest.mark.parametrize("size, weights, tags, space", [
    ((640, 480), (0.299, 0.114), None, (1, 1)),
    ((1280, 720), (0.2126, 0.0722), None, (1, 1)),
    ((1280, 720), (0.299, 0.114), 6, (1, 1)),
    ((64, 48), (0.2126, 0.0722), 1, (12, 1)),
    ((64, 48), (0.2627, 0.0593), 9, (9, HLG)),
    ((64, 48), (0.2627, 0.0593), 9, (9, PQ))], ids=["sd", "hd", "hd-601", "p3", "hlg", "pq"])
def test_colours_are_true(daemon, tmp_path, size, weights, tags, space):
    """The samples are worked out here, from the standards, and ffmpeg only packs them."""
    colors, (kr, kb) = [(224, 48, 48), (60, 160, 90), (128, 128, 128), (255, 255, 255)], weights
    r, g, b = np.array([signal_of(color, *space) for color in colors]).T
    y = kr * r + (1 - kr - kb) * g + kb * b
    planes = [64 + 876 * y, 512 + 448 * (b - y) / (1 - kb), 512 + 448 * (r - y) / (1 - kr)]
    frame = np.round(planes).astype("<u2")[:, None].repeat(size[1], 1).repeat(size[0] // 4, 2)
    tagging = [] if tags is None else ["-bsf:v", "h264_metadata=matrix_coefficients=%d:"
                                       "colour_primaries=%d:transfer_characteristics=%d"
                                       % (tags, *space)]
    ffmpeg("-f", "rawvideo", "-pix_fmt", "yuv444p10le", "-s", "%dx%d" % size, "-r", 1, "-i", "-",
           "-c:v", "libx264", "-qp", 0, "-preset", "ultrafast", *tagging, tmp_path / "a.mp4",
           stdin=frame.tobytes())
    with player(daemon, tmp_path / "a.mp4"):
        wait_for(lambda: middle(daemon).any())
        shown = daemon.pixels()[60, 20::40]
        assert difference(shown[:3], colors[:3]) <= 4 and shown[3].min() >= 245
