"""Feeding and reading the widgets that have series."""

import numpy as np

NOW = 1768478400
# Each is one channel or two, so that a pixel tells which series it is of, even when it is faint.
COLORS = ["#ff0000", "#00ff00", "#0000ff", "#ffff00", "#ff00ff", "#00ffff"]
PLAIN_THEME = {"background": "#000000", "tile": "#000000", "track": "#000000", "muted": "#000000",
               "text": "#000000"}


def dataset(name, values, step=60, end=NOW, **fields):
    """A series whose last sample is from `end`."""
    return {"name": name, "start": end - step * (len(values) - 1), "step": step, "values": values,
            **fields}


def send_in_pieces(daemon, command, series, piece=1000, **fields):
    """Sends {name: (times, values)} a stretch of time after another, so that it is thinned."""
    cuts = sorted({time for times, _ in series.values() for time in times})[::piece] + [NOW + 1]
    for index, (start, end) in enumerate(zip(cuts, cuts[1:])):
        datasets = []
        for name, (times, values) in series.items():
            first, last = np.searchsorted(times, [start, end])
            datasets.append({"name": name, "times": list(times[first:last]),
                             "values": list(values[first:last]), **fields})
        daemon.ok(**command, datasets=datasets, **({"keep_before": start} if index else {}))


def figures(daemon, id="w"):
    return {row["name"]: row for row in daemon.ok("get", id=id)["figures"]}


def is_thinned(daemon):
    return "summaries" in str(daemon.scene())


def of_color(pixels, color, least=200):
    """Where the screen has this colour of COLORS, at least so bright, and no other."""
    wanted = np.array([color[i:i + 2] == "ff" for i in (1, 3, 5)])
    return (pixels[..., wanted] >= least).all(axis=-1) & (pixels[..., ~wanted] < 30).all(axis=-1)


def extent(mask):
    """The left, top, right and bottom of what is set. The last two are outside it."""
    ys, xs = np.nonzero(mask)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1
