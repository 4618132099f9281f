"""Seeded commands that make, change and remove objects of every kind, in nested groups."""

from support.daemon import b64

IDS = [f"o{number}" for number in range(10)]
GROUPS = [f"g{number}" for number in range(4)]
WORDS = ["CPU", "42", "-3.5", "N/A", "a rather long line of words", "שלום 12", "🙂"]


def point(rng):
    return [round(rng.uniform(-30, 340), 2), round(rng.uniform(-30, 260), 2)]


def color(rng):
    return f"#{rng.getrandbits(24):06x}{rng.choice(['', '', '80'])}"


def paint(rng):
    stops = [color(rng), color(rng)]
    return rng.choice([
        *stops, *stops,
        f"{rng.choice(['linear', 'radial', 'conic'])}-gradient({', '.join(stops)})",
        {"type": "linear", "from": point(rng), "to": point(rng), "stops": stops},
        {"type": "pattern", "image": "tile"},
    ])


def shape(rng):
    x, y = point(rng)
    at, size = {"x": x, "y": y}, {"w": rng.uniform(0, 120), "h": rng.uniform(0, 120)}
    points = [point(rng) for _ in range(rng.randint(3, 6))]
    return rng.choice([
        {"op": "rect", **at, **size, "radius": rng.choice([0, 9]), "feather": rng.choice([0, 5])},
        {"op": "circle", **at, "r": rng.uniform(8, 60), "feather": rng.choice([0, 8])},
        {"op": "ellipse", **at, "rx": "20%", "ry": rng.uniform(0, 50)},
        {"op": "arc", **at, "r": 40, "end": rng.uniform(0, 400), "pie": rng.random() < 0.5},
        {"op": "line", "points": points, "dash": rng.choice([None, [7, 3]])},
        {"op": "polygon", "points": points},
        {"op": "path", "d": "M0 0q30 60 60 0a20 30 9 1 1-50 40z", **at},
        {"op": "mesh", "origin": "top-left", "polygons": [
            {"points": [[*point(rng), rng.uniform(0, 9)] for _ in range(3)]} for _ in range(3)]},
        {"op": "text", **at, "text": rng.choice(WORDS), "size": rng.randint(8, 50)},
        {"op": "image", **at, **size, "name": "tile"},
        {"op": "qr", **at, "text": rng.choice(WORDS)},
    ]) | {"color": paint(rng), "stroke": rng.choice([None, paint(rng)]),
          "thickness": rng.uniform(0.5, 9)}


def widget(rng):
    level = rng.choice([rng.randint(-20, 120), rng.random(), ""])
    box = dict(zip("xywh", rng.choice([[None] * 4, [*point(rng), 110, 70]])))
    return rng.choice([
        {"op": rng.choice(["stat", "bar", "gauge", "chart"]), "value": level, "warn": 70},
        {"op": "log", "value": rng.choice(WORDS)},
        {"op": "table", "rows": [rng.sample(WORDS, 2) for _ in range(rng.randint(0, 4))]},
        {"op": "button", "label": rng.choice(WORDS)},
        {"op": "status", "name": rng.choice(WORDS), "value": rng.choice(["up", "down"])},
        {"op": "toggle", "value": rng.random() < 0.5},
        {"op": rng.choice(["slider", "stepper"]), "value": level},
        {"op": "choice", "options": WORDS[:3], "value": rng.choice(WORDS)},
        {"op": "tabs"},
        {"op": rng.choice(["bars", "pie"]), "name": rng.choice(WORDS), "value": rng.randint(0, 99),
         "crit": 80},
        {"op": "timeline", "name": rng.choice(WORDS), "value": rng.choice(["up", "down", "slow"])},
        {"op": "heatmap", "value": [rng.randint(0, 9) for _ in range(3)]},
        {"op": "stat", "rows": [[word, rng.randint(0, 99)] for word in rng.sample(WORDS, 3)],
         "crit": 80, "empty": rng.choice([None, "None:ok"])},
        {"op": "table", "rows": [[rng.choice("ab"), word, rng.randint(0, 99)] for word in WORDS],
         "column": {"1": {"role": "section"}, "3": {"crit": 90}}},
        {"op": "items", "rows": [[word] for word in rng.sample(WORDS, 4)], "check": True},
        {"op": rng.choice(["agenda", "calendar"]),
         "rows": [[f"2026-01-{rng.randint(14, 20)}T13:00", "", word] for word in WORDS[:3]]},
    ]) | box


def group(rng):
    box = dict(zip("xywh", rng.choice([[None] * 4] * 3 + [[*point(rng), 200, 150]])))
    return {"op": "group", "layout": rng.choice(["grid", "row", "column"]),
            "label": rng.choice([None, ""]), "plate": rng.choice([None, True]), **box}


def problem(rng):
    return {"op": "problem", "text": rng.choice(WORDS)}


def move(rng):
    return {"op": "set", "group": rng.choice([None, *GROUPS])}


def change(rng):
    name, values = rng.choice([
        ("z", [None, -1, 1]), ("visible", [False, True, True]), ("page", [None, None, "a", "b"]),
        ("opacity", [None, 0.4]), ("aa", [None, False]), ("x", point(rng)), ("y", point(rng)),
        ("clip", [None, [*point(rng), 150, 150]]), ("color", [None, paint(rng)]),
        ("transform", [None, [0.9, 0.3, -0.3, 0.9, 9, 0]]), ("origin", [None, "bottom-left"]),
        ("grow", [None, 0, 2]), ("order", [None, -1, 1]), ("plate", [None, False, True]),
        ("tile", [None, True]), ("span", [None, [2, 1]]), ("w", [60, "40%"]),
        ("cell", [None, [rng.randint(1, 3), rng.randint(1, 3)]]), ("crit", [None, 5]),
    ])
    return {"op": "set", name: rng.choice(values)}


def setting(rng):
    return rng.choice([
        {"op": "show", "page": rng.choice([None, "a", "b"])},
        {"op": "theme", "name": rng.choice(["dark", "light", "glass"]), "accent": color(rng),
         "layout": rng.choice([None, "row", "column"])},
        {"op": "load", "name": "tile", "format": "rgba", "w": 3, "h": 2,
         "data": b64(rng.randbytes(24))},
    ])


def random_command(rng):
    kinds = {shape: 6, widget: 6, group: 2, move: 5, change: 8, setting: 2, problem: 0.4, None: 1}
    kind = rng.choices(list(kinds), kinds.values())[0]
    if kind is setting:
        return setting(rng)
    names = {shape: IDS, widget: IDS, problem: IDS, group: GROUPS}.get(kind, IDS + GROUPS)
    command = {**(kind(rng) if kind else {"op": "remove"}), "id": rng.choice(names)}
    if kind in (shape, widget, group) and rng.random() < 0.5:
        command["group"] = rng.choice(GROUPS)
    if command["op"] in ("text", "image", "qr", "path") and rng.random() < 0.5:
        command |= dict.fromkeys("xywh")
    return command
