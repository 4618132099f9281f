"""What careless clients do, and what the daemon promises in spite of it."""

import json
import os
import resource
import select
import socket
import threading
import time

import numpy as np
import pytest

from support.daemon import b64, wait_for
from support.pictures import RGB, encode, flat, noise, png_file

MIB = 1 << 20
BUDGET, ALLOWANCE = 64 * MIB, 24 * MIB


def line(message):
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def assert_limit(reply, name):
    assert not reply["ok"] and reply["error"]["code"] == "limit", str(reply)[:500]
    assert name in reply["error"]["message"]


def zigzag(count):
    return [[number % 100, number % 2] for number in range(count)]


def used_bytes(daemon):
    return daemon.ok("info")["stats"]["memory"]


def cpu_seconds(daemon):
    with open(f"/proc/{daemon.process.pid}/stat") as stat:
        return sum(map(int, stat.read().split()[13:15])) / os.sysconf("SC_CLK_TCK")


@pytest.fixture
def small(start_plain):
    """A small board's daemon, whose peak memory and picture are checked when the test ends."""
    daemon = start_plain("--memory", "64M", size="640x480")
    daemon.ok("fill", color="linear-gradient(navy, teal)")
    daemon.ok("gauge", id="cpu", value=42, x=10, y=10, w=200, h=150)
    picture = daemon.pixels()
    yield daemon
    assert np.array_equal(daemon.pixels(), picture)
    peak = daemon.memory_kib("VmHWM") << 10
    print(f"peak: {peak / MIB:.1f} MiB")
    assert peak <= BUDGET + ALLOWANCE


def long_line(daemon):
    assert_limit(daemon.ask(b'{"op":"text","text":"' + b"x" * 40 * MIB + b'"}\n'), "32 MiB")


def many_items(daemon):
    assert_limit(daemon.ask(b"[" + b"1," * 3_000_000 + b"1]\n"), "1000000 JSON values")
    assert_limit(daemon.ask(b"[" + b"1," * 999_990 + b"1]" + b" " * 4 * MIB + b"\n"), "memory")


def open_brackets(daemon):
    assert_limit(daemon.ask(b"[" * 5000 + b"\n"), "nesting")


def tiny_dashes(daemon):
    assert_limit(daemon.ask({"op": "line", "points": "0,9 900000,9", "dash": 0.01}), "points")


def many_fills(daemon):
    assert_limit(daemon.ask([{"op": "fill", "color": "red"}] * 50_000), "screenfuls")


def huge_header(daemon):
    data = b64(png_file(60_000, 60_000, 8, RGB, b"\0"))
    assert_limit(daemon.ask({"op": "image", "data": data}), "megapixels")


def load_until_full(daemon, side):
    for number in range(100_000):
        reply = daemon.ask({"op": "load", "name": f"{side}-{number}", "format": "rgb", "w": side,
                            "h": side, "data": b64(noise(side, side, seed=number).tobytes())})
        if not reply["ok"]:
            assert_limit(reply, "memory")
            return [f"{side}-{earlier}" for earlier in range(number)]
    pytest.fail("no load was refused")


def endless_loads(daemon):
    names = [name for side in (700, 200, 30) for name in load_until_full(daemon, side)]
    assert used_bytes(daemon) > 0.99 * BUDGET
    for name in names:
        daemon.ok("unload", name=name)


def unread_screenshots(daemon):
    done = daemon.stats()["commands"] + 100
    deaf = daemon.connect()
    deaf.write(line({"op": "screenshot", "format": "rgb"}) * 100 + line({"op": "pixel", "x": -1}))
    polls = iter(range(1, 1 << 30))
    wait_for(lambda: daemon.ok("info")["stats"]["commands"] > done + next(polls), 100)
    deaf.close()


def half_lines(daemon):
    clients = [daemon.connect() for _ in range(500)]
    for client in clients:
        client.write(b'{"op":"ping","seq":1' + b" " * (MIB // 2))
    assert daemon.ok("list")["ids"] == ["cpu"]
    replies = [client.ask(b"}\n") for client in clients]
    refusals = [reply for reply in replies if not reply["ok"]]
    assert 300 < len(refusals) < 450
    for reply in refusals:
        assert_limit(reply, "memory")
    for client in clients:
        client.ok("ping")
        client.close()


ABUSES = [long_line, many_items, open_brackets, tiny_dashes, many_fills, huge_header,
          endless_loads, unread_screenshots, half_lines]


@pytest.mark.slow
def test_one_abuse_after_another_stays_within_the_budget(small):
    for abuse in ABUSES:
        abuse(small)
        assert small.memory_kib("VmHWM") << 10 <= BUDGET + ALLOWANCE, abuse.__name__
        wait_for(lambda: used_bytes(small) < 2 * MIB)


@pytest.mark.slow
def test_memory_that_was_freed_in_small_pieces_serves_a_large_one(small):
    names = load_until_full(small, 100)
    for number, name in enumerate(names):
        if number % 40:
            small.ok("unload", name=name)
    for name in load_until_full(small, 700):
        small.ok("unload", name=name)


@pytest.fixture
def full(start):
    """A daemon with no room for one more object."""
    daemon = start("--memory", "2M")
    for points in 2000, 3:
        for number in range(10_000):
            reply = daemon.ask({"op": "polygon", "id": f"{points}-{number}", "visible": False,
                                "points": zigzag(points)})
            if not reply["ok"]:
                break
        assert_limit(reply, "memory")
    return daemon


@pytest.mark.parametrize("command", [{"op": "clear"}, {"op": "remove", "match": "*"}], ids=str)
def test_a_full_daemon_can_be_emptied_by_a_newcomer(full, command):
    full.connect().ok(**command)
    full.ok("text", text="room again")
    assert full.pixels().any()


def test_a_full_daemon_answers_every_line_of_a_client_that_reads(full):
    client, count = full.connect(), 30_000
    lines = b"".join(line({"op": "ping", "seq": number}) for number in range(count))
    writer = threading.Thread(target=client.write, args=[lines])
    writer.start()
    assert [client.read().get("seq") for _ in range(count)] == list(range(count))
    writer.join()


def test_caches_give_way_before_anything_is_refused(start):
    daemon = start("--memory", "6M")
    room = len(names := load_until_full(daemon, 100))
    daemon.batch({"op": "unload", "name": name} for name in names[:5])
    daemon.batch({"op": "unload", "name": name} for name in names[5:])
    for size in range(60, 80):
        daemon.ok("text", text="abcdefg", size=size)
        daemon.ok("image", data=b64(encode(noise(160, 120, seed=size))))
    assert used_bytes(daemon) > 300_000
    assert len(load_until_full(daemon, 100)) >= room - 3


def test_an_object_whose_new_image_does_not_fit_goes_blank_and_holds_up_nothing(start):
    daemon = start("--memory", "8M")
    daemon.ok("load", name="tile", data=b64(encode(noise(4, 4))))
    daemon.ok("fill", id="tiled", color={"type": "pattern", "image": "tile"})
    assert daemon.pixels().any()
    daemon.ok("load", name="tile", data=b64(encode(flat(2000, 2000, (255, 0, 0)))))
    daemon.ok("sync")
    assert not daemon.pixels().any() and "past the memory limit" in daemon.log()
    daemon.ok("load", name="tile", data=b64(encode(noise(4, 4))))
    assert daemon.pixels().any()


def counted_pixels(count):
    """Each command paints a pixel of its own, so that none can go missing unseen."""
    return b"".join(b'{"op":"pixel","x":%d,"y":%d}\n' % (n % 640, n // 640) for n in range(count))


@pytest.mark.slow
@pytest.mark.parametrize("closes", [True, False], ids=["closes-at-once", "never-reads"])
def test_300000_commands_are_all_drawn(start_plain, closes):
    daemon = start_plain("--memory", "64M", size="640x480")
    client = daemon.connect()
    client.write(counted_pixels(300_000))
    if closes:
        client.close()
    wait_for(lambda: daemon.ok("read", x=299_999 % 640, y=299_999 // 640)["color"] == "#ffffff")
    assert np.array_equal(daemon.pixels().reshape(-1, 3).all(1), np.arange(640 * 480) < 300_000)


def test_each_size_is_taken_at_its_limit_and_refused_past_it(start_plain):
    daemon = start_plain()
    limits = daemon.ok("info")["limits"]
    for name, words, command in [
        ("points", "100000", lambda n: {"op": "polygon", "points": zigzag(n)}),
        ("text", "65536", lambda n: {"op": "text", "text": "a" * n}),
        ("history", "10000", lambda n: {"op": "chart", "id": "c", "values": [1] * n}),
        ("history", "10000", lambda n: {"op": "log", "id": "l", "values": ["a"] * n}),
        ("coordinate", "1000000", lambda n: {"op": "pixel", "transform": [1, 0, 0, 1, -n, 0]}),
        ("screenfuls", "1000", lambda n: [{"op": "fill", "opacity": 0.5}] * n),
        ("line", "32 MiB", lambda n: b'{"op":"ping"}'.ljust(n) + b"\n"),
    ]:
        assert daemon.ask(command(limits[name]))["ok"], name
        before = daemon.pixels()
        assert_limit(daemon.ask(command(limits[name] + 1)), words)
        assert np.array_equal(daemon.pixels(), before)


@pytest.mark.parametrize("y", [60, -500], ids=["on-screen", "off-screen"])
def test_edges_count_as_work_when_they_cost_more_than_the_pixels(start_plain, y):
    daemon = start_plain()
    dashes = {"op": "line", "points": [[0, y], [160, y]], "dash": 0.005, "thickness": 100}
    daemon.ok(**dashes)
    assert_limit(daemon.ask([dashes] * 100), "screenfuls")
    assert_limit(daemon.ask([{**dashes, "id": str(number)} for number in range(100)]), "screenfuls")


def test_the_limit_on_objects(daemon):
    daemon.batch({"op": "pixel", "id": str(number)} for number in range(10_000))
    assert_limit(daemon.ask({"op": "pixel", "id": "one more"}), "10000 objects")
    daemon.ok("circle", id="7", r=3)
    daemon.ok("remove", id="8")
    daemon.ok("pixel", id="one more")


def test_the_limit_on_the_work_of_a_repaint(daemon):
    for number in range(1000):
        daemon.ok("fill", id=str(number), opacity=0.5)
    assert_limit(daemon.ask({"op": "fill", "id": "one more"}), "1000 screenfuls")
    daemon.ok("set", id="7", clip="0,0,50%,100%")
    daemon.ok("rect", id="half", w="50%", h="100%")
    assert_limit(daemon.ask({"op": "set", "id": "half", "w": "51%"}), "1000 screenfuls")


def test_the_limit_on_clients_and_the_log_of_a_flood(daemon):
    clients = [daemon.connect() for _ in range(511)]
    clients[-1].ok("ping")
    for _ in range(500):
        extra = daemon.connect()
        assert_limit(extra.read(), "512 clients")
        extra.close()
    assert b"512 clients" in daemon.cli("ping", status=1).stderr
    assert 10 < daemon.log().count("turned a client away") < 150

    def told_of_the_rest():
        daemon.connect().read()
        time.sleep(0.2)
        return "messages were left out" in daemon.log()

    wait_for(told_of_the_rest)
    clients.pop().close()
    daemon.ok("sync")
    daemon.cli("ping")


def limit_open_files(daemon, count):
    hard = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)[1]
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (count, hard))


def test_clients_cannot_take_the_last_descriptors(start_plain, tmp_path):
    daemon = start_plain("--state", tmp_path / "state")
    limit_open_files(daemon, 40)
    clients = [daemon.connect() for _ in range(60)]
    assert_limit(clients[-1].read(), "40 open files")
    clients[0].batch([{"op": "text", "text": "needs a font"}, {"op": "save"},
                      {"op": "clock", "id": "c", "timezone": "Asia/Tokyo", "visible": False}])
    assert daemon.pixels().any()


def test_having_no_descriptor_at_all_neither_spins_nor_kills(start_plain, tmp_path):
    daemon = start_plain("--state", tmp_path / "state")
    daemon.ok("rect", w=9, h=9)
    limit_open_files(daemon, 3)
    waiting = daemon.connect()
    wait_for(lambda: "Too many open files" in daemon.log())
    idle_from = cpu_seconds(daemon)
    time.sleep(1)
    assert cpu_seconds(daemon) - idle_from < 0.2
    assert "Too many open files" in daemon.refused("save")["message"]
    daemon.refused("text", y=20, text="needs a font")

    limit_open_files(daemon, 100)
    waiting.batch([{"op": "text", "y": 20, "text": "needs a font"}, {"op": "save"}])
    assert daemon.pixels()[20:].any()


def test_a_long_batch_leaves_pings_answered_and_the_watchdog_fed(start_plain, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "notify"))
        systemd.settimeout(60)
        daemon = start_plain(size="1280x720", env={"NOTIFY_SOCKET": str(tmp_path / "notify"),
                                                   "WATCHDOG_USEC": "20000"})
        feeds = []
        listener = threading.Thread(
            target=lambda: feeds.extend(iter(lambda: systemd.recv(99), b"STOPPING=1")))
        listener.start()
        before = daemon.stats()
        painter = daemon.connect()
        painter.write([{"op": "fill", "color": "conic-gradient(red, #00f8)"}] * 300)

        feeds_midway = []
        while not select.select([painter.socket], [], [], 0.002)[0]:
            daemon.ok("ping")
            feeds_midway.append(feeds.count(b"WATCHDOG=1"))
        assert painter.read()["applied"] == 300
        assert daemon.stats()["frames"] == before["frames"] + 1
        daemon.stop()
        listener.join()
    assert len(set(feeds_midway)) >= 5


def test_a_stream_of_batches_lets_others_draw_between_any_two(start_plain):
    """Counted in commands: `info` needs no lock, so one on each side measures the wait."""
    daemon, size = start_plain(), 1500
    batch = line([{"op": "circle", "x": 50, "y": 50, "r": 30}] * size)
    streamer, done = daemon.connect(), threading.Event()

    def stream():
        while not done.is_set():
            streamer.write(batch * 8)

    streamer.write({"op": "quiet"})
    thread = threading.Thread(target=stream)
    thread.start()
    try:
        wait_for(lambda: daemon.ok("info")["stats"]["commands"] > 4 * size)
        for _ in range(20):
            daemon.write(line({"op": "info"}) + line({"op": "pixel"}) + line({"op": "info"}))
            before, _, after = daemon.read(), daemon.read(), daemon.read()
            assert after["stats"]["commands"] - before["stats"]["commands"] <= 3 * size
    finally:
        done.set()
        thread.join()
    streamer.close()


def test_a_line_that_cannot_fit_is_refused_while_an_animation_refills_the_caches(start_plain):
    daemon = start_plain("--memory", "56M")
    daemon.ok("text", id="t", text="Round and round", spin=1)
    daemon.socket.settimeout(20)
    assert_limit(daemon.ask(b"[" + b"1," * 999_990 + b"1]\n"), "memory")


def test_the_room_for_a_large_shape_is_given_back(daemon):
    before = used_bytes(daemon)
    daemon.ok("polygon", points=zigzag(100_000))
    assert used_bytes(daemon) < before + MIB // 2


def test_small_objects_do_not_inherit_the_room_of_large_ones(daemon):
    def update_all(color):
        for number in range(200):
            daemon.ok("polygon", id="large", points=zigzag(2000 + number % 2))
            daemon.ok("pixel", id=str(number), color=color)

    update_all("red")
    update_all("blue")
    assert used_bytes(daemon) < MIB


@pytest.mark.parametrize("around", [[], [{"op": "pixel", "id": "p", "x": 9}]])
def test_objects_go_on_beside_a_heavy_line_which_is_never_seen_half_done(start_plain, around):
    daemon = start_plain(size="1920x1080")
    painter = daemon.connect()
    painter.write([{"op": "clear", "color": "red"}, *around,
                   *[{"op": "fill", "color": "conic-gradient(red, #00f8)"}] * 900,
                   {"op": "fill", "color": "lime"}])
    beside = 0
    while True:
        color, ids = [result.get("color", result.get("ids")) for result in daemon.batch(
            [{"op": "read"}, {"op": "list", "match": "p"}])["results"]]
        if color != "#000000":
            break
        assert not ids
        daemon.batch([{"op": "rect", "id": "mine", "x": 50, "w": 9, "h": 9 + beside % 2},
                      {"op": "sync"}])
        beside += 1
    assert color == "#00ff00" and len(ids) == len(around) and beside > 10
    assert painter.read()["applied"] == 902 + len(around)


def test_a_heavy_line_with_a_fault_equals_a_light_one(daemon):
    def outcome(count):
        reply = daemon.ask([{"op": "clear"}, {"op": "set", "id": "nothing"},
                            {"op": "image", "name": "missing"}, {"op": "rect", "w": 9, "h": 9},
                            *[{"op": "rect", "y": 9, "w": 160, "h": 111, "color": "red"}] * count])
        return [error["index"] for error in reply["errors"]], daemon.pixels().tobytes()
    assert outcome(30) == outcome(1) and outcome(1)[0] == [1, 2]


def test_a_large_object_that_a_batch_changes_often_ends_as_the_last_change_says(daemon):
    daemon.ok("table", id="t", rows=[[f"row {n}"] for n in range(3000)])
    reply = daemon.batch([*({"op": "set", "id": "t", "label": str(n)} for n in range(50)),
                          {"op": "get", "id": "t"}, {"op": "set", "id": "t", "header": False},
                          {"op": "set", "id": "t", "label": "last"}])
    assert reply["applied"] == 53 and reply["results"][50]["object"]["label"] == "49"
    table = daemon.ok("get", id="t")["object"]
    assert (table["label"], table["header"]) == ("last", False)
