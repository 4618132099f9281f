"""Anti-aliased fills and strokes, against Cairo and against exact areas."""

import math
import random

import cairo
import numpy as np
import pytest

WIDTH, HEIGHT = 160, 120
# Cairo samples 15 rows in a pixel, so it draws this many times larger, to be averaged down.
ZOOM = 4

# Out of 255. Curves may stray by 1/8 pixel, which is 32.
STRAIGHT_TOLERANCE = 6
CURVED_TOLERANCE = 24

CAPS = {"butt": cairo.LINE_CAP_BUTT, "round": cairo.LINE_CAP_ROUND, "square": cairo.LINE_CAP_SQUARE}
JOINS = {"miter": cairo.LINE_JOIN_MITER, "round": cairo.LINE_JOIN_ROUND,
         "bevel": cairo.LINE_JOIN_BEVEL}


def ours(daemon, op, **fields):
    daemon.batch([{"op": "clear"}, {"op": op, **fields}])
    return daemon.pixels()[:, :, 0].astype(float)


def reference(draw, transform=(1, 0, 0, 1, 0, 0)):
    surface = cairo.ImageSurface(cairo.FORMAT_A8, WIDTH * ZOOM, HEIGHT * ZOOM)
    context = cairo.Context(surface)
    context.scale(ZOOM, ZOOM)
    context.transform(cairo.Matrix(*transform))
    context.set_tolerance(0.01)
    context.set_miter_limit(4)
    draw(context)
    surface.flush()
    large = np.frombuffer(surface.get_data(), np.uint8).reshape(HEIGHT, ZOOM, WIDTH, ZOOM)
    return large.mean(axis=(1, 3))


def trace(context, points):
    for point in points:
        context.line_to(*point)


def filled(points, rule="nonzero"):
    def draw(context):
        context.set_fill_rule(cairo.FILL_RULE_WINDING if rule == "nonzero"
                              else cairo.FILL_RULE_EVEN_ODD)
        trace(context, points)
        context.fill()
    return draw


def stroked(make_path, thickness, cap="butt", join="miter", dash=()):
    def draw(context):
        make_path(context)
        context.set_line_width(thickness)
        context.set_line_cap(CAPS[cap])
        context.set_line_join(JOINS[join])
        context.set_dash(dash)
        context.stroke()
    return draw


def assert_close(got, want, tolerance, crossings=0):
    """Only a pixel in which outlines cross may be further off."""
    assert np.count_nonzero(np.abs(got - want) > tolerance) <= crossings, np.abs(got - want).max()


def anywhere(rng, margin=-10):
    return [rng.uniform(margin, WIDTH - margin), rng.uniform(margin, HEIGHT - margin)]


def star(rng, center, radius):
    """A simple polygon, concave as a rule."""
    count = rng.randint(4, 12)
    turns = [(i + rng.uniform(0, 0.8)) * 2 * math.pi / count for i in range(count)]
    return [[center[0] + reach * math.cos(turn), center[1] + reach * math.sin(turn)]
            for turn in turns for reach in [radius * rng.uniform(0.3, 1)]]


def any_transform(rng):
    return rng.choice([[1, 0, 0, 1, 0, 0], [0.9, 0.3, -0.2, 0.7, 20, -5], [-1, 0, 0, 1, WIDTH, 0]])


def test_simple_polygons_match_cairo(daemon):
    rng = random.Random(1)
    for _ in range(60):
        points = star(rng, anywhere(rng), rng.choice([4, 40, 150, 2000]))
        transform = any_transform(rng)
        assert_close(ours(daemon, "polygon", points=points, transform=transform),
                     reference(filled(points), transform), STRAIGHT_TOLERANCE)


def test_summed_coverage_is_the_area(daemon):
    rng = random.Random(2)
    for _ in range(100):
        points = star(rng, anywhere(rng, 55), rng.uniform(4, 50))
        area = sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(points, points[1:] + points[:1])) / 2
        assert ours(daemon, "polygon", points=points).sum() / 255 == pytest.approx(area, rel=0.005)


@pytest.mark.parametrize("rule", ["evenodd", "nonzero"])
def test_self_intersections_differ_only_where_edges_cross(daemon, rule):
    rng = random.Random(3)
    for _ in range(30):
        points = [anywhere(rng) for _ in range(rng.randint(4, 9))]
        edges_in_pixel = sum(
            reference(stroked(lambda context: trace(context, edge), 0.3, "square")) > 0
            for edge in zip(points, points[1:] + points[:1]))
        clear = edges_in_pixel < 2
        got = ours(daemon, "polygon", points=points, rule=rule)
        assert_close(got[clear], reference(filled(points, rule))[clear], STRAIGHT_TOLERANCE)


def ellipse(context, x, y, rx, ry, start=0, end=2 * math.pi, turn=0):
    context.save()
    context.translate(x, y)
    context.rotate(turn)
    context.scale(rx, ry)
    (context.arc if end > start else context.arc_negative)(0, 0, 1, start, end)
    context.restore()


def rounded_rect(context, x, y, w, h, r):
    corners = [(x + w - r, y + h - r), (x + r, y + h - r), (x + r, y + r), (x + w - r, y + r)]
    for i, corner in enumerate(corners):
        context.arc(*corner, r, i * math.pi / 2, (i + 1) * math.pi / 2)
    context.close_path()


def round_shapes(rng):
    """Each is an op, its fields, and the same path for Cairo."""
    (x, y), a, b = anywhere(rng), rng.uniform(0.5, 60), rng.uniform(12, 60)
    r = rng.uniform(0, min(a, b) / 2)
    yield "circle", dict(x=x, y=y, r=a), lambda c: (ellipse(c, x, y, a, a), c.close_path())
    yield "ellipse", dict(x=x, y=y, rx=b, ry=b * 0.6), lambda c: (ellipse(c, x, y, b, b * 0.6),
                                                                  c.close_path())
    yield "rect", dict(x=x, y=y, w=a, h=b, radius=r), lambda c: rounded_rect(c, x, y, a, b, r)


def test_round_shapes_and_their_outlines_match_cairo(daemon):
    rng = random.Random(4)
    for _ in range(25):
        transform, thickness = any_transform(rng), rng.uniform(0.3, 6)
        for op, fields, path in round_shapes(rng):
            assert_close(ours(daemon, op, transform=transform, **fields),
                         reference(lambda c: (path(c), c.fill()), transform), CURVED_TOLERANCE)
            if min(fields.get("r", 99), fields.get("radius", 99)) > thickness:
                got = ours(daemon, op, transform=transform, color="none", stroke="white",
                           thickness=thickness, **fields)
                assert_close(got, reference(stroked(path, thickness), transform), CURVED_TOLERANCE)


def test_svg_arcs_match_cairo(daemon):
    rng = random.Random(5)
    for _ in range(40):
        (x, y), rx, ry = anywhere(rng, 30), rng.uniform(15, 70), rng.uniform(15, 70)
        start, turn = rng.uniform(0, 6), rng.uniform(0, 6)
        sweep = rng.choice([-1, 1]) * rng.uniform(0.5, 6)
        place = cairo.Matrix(rx, 0, 0, ry) * cairo.Matrix.init_rotate(turn)
        ends = [np.add((x, y), place.transform_point(math.cos(angle), math.sin(angle)))
                for angle in (start, start + sweep)]
        d = "M{} {} A{} {} {} {:d} {:d} {} {}".format(
            *ends[0], rx, ry, math.degrees(turn), abs(sweep) > math.pi, sweep > 0, *ends[1])
        want = reference(lambda c: (ellipse(c, x, y, rx, ry, start, start + sweep, turn), c.fill()))
        assert_close(ours(daemon, "path", d=d), want, CURVED_TOLERANCE)


@pytest.mark.parametrize("cap", CAPS)
def test_thick_curves_end_square_to_their_tangents(daemon, cap):
    rng = random.Random(6)
    for _ in range(15):
        thickness, start, sweep = rng.uniform(1, 24), rng.uniform(0, 360), rng.uniform(5, 270)
        got = ours(daemon, "arc", x=80, y=60, r=45, start=start, end=start + sweep,
                   thickness=thickness, cap=cap)
        angles = math.radians(start - 90), math.radians(start + sweep - 90)
        want = reference(stroked(lambda c: c.arc(80, 60, 45, *angles), thickness, cap))
        assert_close(got, want, CURVED_TOLERANCE)

        curve = [value for x in (20, 60, 100, 140) for value in (x, rng.uniform(20, 100))]
        got = ours(daemon, "path", d="M{} {} C{} {} {} {} {} {}".format(*curve), color="none",
                   stroke="white", thickness=thickness, cap=cap)
        want = reference(stroked(lambda c: (c.move_to(*curve[:2]), c.curve_to(*curve[2:])),
                                 thickness, cap))
        assert_close(got, want, CURVED_TOLERANCE)


@pytest.mark.parametrize("join", JOINS)
@pytest.mark.parametrize("cap", CAPS)
def test_caps_and_joins_match_cairo(daemon, cap, join):
    rng = random.Random(7)
    for _ in range(10):
        points = [[x, rng.uniform(5, 115)] for x in range(5, WIDTH, 30)]
        style = dict(thickness=rng.uniform(0.3, 12), cap=cap, join=join)
        transform = any_transform(rng)
        assert_close(ours(daemon, "line", points=points, transform=transform, **style),
                     reference(stroked(lambda c: trace(c, points), **style), transform),
                     CURVED_TOLERANCE if "round" in (cap, join) else STRAIGHT_TOLERANCE)


@pytest.mark.parametrize("dash, cap", [([14, 6], "butt"), ([11], "square"), ([0, 9], "round"),
                                       ([30, 8, 3], "butt"), ([900, 1], "butt")])
@pytest.mark.parametrize("closed", [False, True])
def test_dashes_match_cairo(daemon, dash, cap, closed):
    rng = random.Random(8)
    for _ in range(6):
        points = [[x + rng.uniform(-12, 12), y + rng.uniform(-12, 12)]
                  for x, y in [(20, 20), (140, 20), (140, 100), (20, 100)]]
        style = dict(thickness=rng.uniform(1, 5), cap=cap, dash=dash)
        got = ours(daemon, "polygon" if closed else "line", points=points, stroke="white",
                   **style, **({"color": "none"} if closed else {}))
        want = reference(stroked(lambda c: (trace(c, points), closed and c.close_path()), **style))
        assert_close(got, want, CURVED_TOLERANCE, crossings=2 * len(points))


def test_thick_dashes_on_an_arc_end_along_its_radii(daemon):
    got = ours(daemon, "arc", x=80, y=110, r=75, start=270, end=90, thickness=50, dash=[9, 6])

    def sectors(context):
        for along in np.arange(0, 75 * math.pi, 15):
            start, end = math.pi + along / 75, math.pi + (along + 9) / 75
            context.arc(80, 110, 100, start, end)
            context.arc_negative(80, 110, 50, end, start)
            context.fill()
    assert_close(got, reference(sectors), CURVED_TOLERANCE)


def test_a_translucent_stroke_blends_once_where_it_overlaps_itself(daemon):
    rng = random.Random(9)
    for _ in range(40):
        center = anywhere(rng, 30)
        points = [np.add(center, [rng.gauss(0, spread), rng.gauss(0, spread)]).tolist()
                  for spread in rng.choices([2, 40], k=12)]
        style = dict(thickness=rng.uniform(2, 25), cap=rng.choice(list(CAPS)),
                     join=rng.choice(list(JOINS)))
        got = ours(daemon, "line", points=points, opacity=0.5, **style)
        want = reference(stroked(lambda c: trace(c, points), **style)) / 2
        assert got.max() == 128
        whole = (want == 0) | (want == 127.5)
        assert_close(got[whole], want[whole], CURVED_TOLERANCE / 2)
