"""The event `frame`, by which a client keeps a copy of the screen."""

import random

from support.random_scene import random_command


def test_the_boxes_hold_all_that_changed(timed):
    rng, copy = random.Random(3), timed.pixels().copy()
    timed.ok("sync")
    frames, others = timed.subscriber("frame"), timed.subscriber()
    timed.batch([{"op": "rect", "x": 5, "y": 6, "w": 7, "h": 8}, {"op": "sync"}])
    assert frames.events() == [{"event": "frame", "boxes": [[5, 6, 7, 8]]}] and not others.events()
    copy[6:14, 5:12] = 255
    for _ in range(60):
        timed.ask(random_command(rng))
        timed.advance(0.1)
        screen = timed.pixels()
        timed.ok("sync")
        for x, y, w, h in (box for event in frames.events() for box in event["boxes"]):
            copy[y:y + h, x:x + w] = screen[y:y + h, x:x + w]
        assert (copy == screen).all()
    frames.ok("subscribe", events="tap")
    timed.batch([{"op": "clear", "color": "red"}, {"op": "sync"}])
    assert not frames.events()


def test_the_boxes_do_not_give_a_pin_away(start):
    daemon = start(size="480x320")
    daemon.batch([{"op": "ask", "text": "PIN", "input": "pin"}, {"op": "sync"}])
    frames = daemon.subscriber("frame")
    daemon.batch([{"op": "tap", "part": "7"}, {"op": "sync"}])
    assert {str(event["boxes"]) for event in frames.events()} == {"[[0, 0, 480, 320]]"}
    assert "private" not in daemon.ok("screenshot")
    daemon.ok("tap", key="down")
    assert daemon.ok("screenshot")["private"]
