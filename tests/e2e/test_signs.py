"""Videos and slide shows in a screen file, and the cafe's sign."""

import itertools
import json
from pathlib import Path

import pytest

from support.cli import stored
from support.daemon import STOPPED_CLOCK
from support.machine import require_tools
from support.pictures import encode, flat
from support.screen_file import Run
from support.video import BLUE, GREEN, RED, Camera, clip, descendants, middle, shows

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "client/examples"
WHOLE = "w=100% h=100% fit=stretch"


@pytest.fixture
def run(tmp_path):
    require_tools("ffmpeg")
    runs = []

    def launch(daemon, text, *options, **settings):
        (tmp_path / "sign.scanout").write_text(text)
        runs.append(Run(daemon, tmp_path / "sign.scanout", *options, **settings))
        return runs[-1]

    yield launch
    for each in runs:
        each.stop()


def save(path, color):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(flat(8, 8, color)))


class Show:
    """Slides that are numbered by their grey, under a clock that moves only when it is told."""

    def __init__(self, daemon, run, fields=""):
        self.daemon = daemon
        self.running = run(daemon, f"image s file=slides/ every=1m {WHOLE} {fields}\n",
                           *STOPPED_CLOCK)
        self.running.until(self.number)

    def number(self):
        return round(middle(self.daemon)[0] / 10)

    def turn(self):
        before = self.number()
        self.running.until(lambda: not self.running.descendants())
        self.running.advance("1m")
        self.running.until(lambda: self.number() != before)
        return self.number()


def test_a_folder_shows_subfolders_and_names_each_bad_file_once(daemon, run, tmp_path):
    slides = tmp_path / "slides"
    for number, name in enumerate(["2.png", "10.PNG", "a/1", "z.png", ".b.png", "@eaDir/c.png"], 1):
        save(slides / name, (10 * number,) * 3)
    (slides / "a/loop").symlink_to("..")
    (slides / "desktop.ini").write_text("[.ShellClassInfo]\r\n")
    (slides / "a/cut.png").write_bytes(encode(flat(80, 80, RED))[:-30])
    (slides / "a/film.mp4").write_text("no video")
    show = Show(daemon, run)
    assert [show.number()] + [show.turn() for _ in range(7)] == [1, 2, 3, 4] * 2
    log = show.running.log()
    assert [log.count(name) for name in ("desktop.ini", "a/cut.png", "a/film.mp4")] == [1, 1, 1]
    assert log.count("skipping") == 3 and "note" not in stored(daemon, "s")
    save(slides / "a/cut.png", (90, 90, 90))
    (slides / "2.png").unlink()
    assert [show.turn() for _ in range(4)] == [2, 3, 9, 4]


def test_a_shuffled_round_has_every_slide_once(daemon, run, tmp_path):
    for number in range(1, 7):
        save(tmp_path / f"slides/{number}.png", (10 * number,) * 3)
    show = Show(daemon, run, "shuffle=true")
    seen = [show.number()] + [show.turn() for _ in range(23)]
    rounds = {tuple(seen[i:i + 6]) for i in range(0, 24, 6)}
    assert len(rounds) > 1 and all(sorted(each) == [1, 2, 3, 4, 5, 6] for each in rounds)


def test_a_hidden_show_stands_still(daemon, run, tmp_path):
    for number in 1, 2, 3:
        save(tmp_path / f"slides/{number}.png", (10 * number,) * 3)
    daemon.ok("rect", id="other", page="A", w=1, h=1)
    running = run(daemon, f"image s page=B file=slides/ every=1m {WHOLE}\n", *STOPPED_CLOCK)

    def settle():
        """A reload is answered after all that the daemon sent before it."""
        running.until(lambda: "data" in stored(daemon, "s") and not running.descendants())
        for _ in range(2):
            running.hang_up()

    for number in 1, 2:
        settle()
        running.advance("1h")
        daemon.batch([{"op": "show", "page": "B"}, {"op": "sync"}])
        settle()
        assert middle(daemon)[0] == 10 * number
        running.advance("1m")
        running.until(lambda: middle(daemon)[0] == 10 * number + 10)
        daemon.batch([{"op": "show", "page": "A"}, {"op": "sync"}])


def test_a_folder_that_comes_late_plays_its_video_once_and_ends_its_page(daemon, run, tmp_path):
    running = run(daemon, f"page A for=video\nimage s page=A file=slides/ every=1s {WHOLE}\n"
                          "page B for=1h\nrect id=b page=B w=100% h=100% color=white\n")
    running.until(lambda: "No such file" in stored(daemon, "s").get("note", ""))
    save(tmp_path / "new/2.png", BLUE)
    clip(tmp_path / "new/1.MOV", [RED] * 5 + [GREEN] * 5)
    (tmp_path / "new").rename(tmp_path / "slides")
    for color in RED, GREEN, BLUE, (255, 255, 255):
        running.until(lambda: shows(daemon, color))
    assert "note" not in stored(daemon, "s")


def test_a_video_s_file_is_followed(daemon, run, tmp_path):
    clip(tmp_path / "a.mp4", [RED] * 5)
    running = run(daemon, "video v tile=true fit=cover file=a.mp4\n")
    running.until(lambda: shows(daemon, RED))
    clip(tmp_path / "b.mp4", [BLUE] * 5)
    (tmp_path / "b.mp4").rename(tmp_path / "a.mp4")
    running.until(lambda: shows(daemon, BLUE))


def test_a_camera_shows_on_a_visit_and_its_password_nowhere(daemon, run):
    with Camera([GREEN] * 10, login=b"admin:other") as camera:
        text = (f"rect id=home page=A w=1 h=1\npage Door enabled=false\nvideo v page=Door {WHOLE} "
                f"url=rtsp://{camera.host}/private user=admin password:=$ENV.WORD\n")
        running = run(daemon, text, env={"WORD": "se/cr#et"})
        running.until(lambda: stored(daemon, "v").get("note") == "the login was refused")
        health = daemon.cli("health", status=1).stdout.decode()
        assert "the login was refused" in health
        camera.login = b"admin:se/cr#et"
        running.save(text.replace("/private", "/private2"))
        running.until(lambda: "PLAY" in camera.requests)
        daemon.ok("show", page="Door", **{"for": 30})
        running.until(lambda: shows(daemon, GREEN) and "note" not in stored(daemon, "v"))
        public = (running.log() + health + json.dumps(daemon.ok("dump"))
                  + b" ".join(descendants(running.process.pid).values()).decode())
        assert not any(secret in public for secret in ("admin", "cr#et", "cr%23et", "private"))
        running.stop()
        assert "TEARDOWN" in camera.requests


def test_the_cafe_s_sign_keeps_a_week_of_offers(start, tmp_path):
    """The example's own lines, with its dates moved to where Berlin's clocks go forward."""
    require_tools("vipsthumbnail")
    for folder in "samples", "menu-slides":
        (tmp_path / folder).symlink_to(EXAMPLES / folder)
    text = (EXAMPLES / "menu.scanout").read_text()
    (tmp_path / "menu.scanout").write_text(text.replace("12-20..01-06", "03-27..03-30"))
    daemon = start("--clock", "2026-03-24T23:30:00Z", env={"TZ": "Europe/Berlin"})
    daemon.cli("run", "--once", tmp_path / "menu.scanout")
    daemon.ok("page", id="Slides", **{"for": 10})
    offers = []
    for day, hour in itertools.product(range(25, 32), range(12, 18)):
        midnight = 1774396800 + 86400 * (day - 25)
        daemon.ok("advance", wall=midnight + 3600 * hour + 1800)
        pages = {daemon.advance(8) or daemon.ok("info")["page"] for _ in range(8)}
        assert {"Menu", "Slides"} <= pages
        offers += [(day, hour)] * ("Offer" in pages)
    # 15:00 in Berlin is 14:00 in UTC until the 29th, and then 13:00.
    assert offers == [(day, hour - (day >= 29)) for day in range(27, 31) for hour in (14, 15)]
