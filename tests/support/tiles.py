"""A dashboard of every kind of widget, and ways to look at one tile of it."""

import math

import numpy as np


def wave(count, level, swing, phase=0):
    return [round(level + swing * (math.sin(i / 6 + phase) + math.sin(i * i / 7 + phase) / 3), 1)
            for i in range(count)]


PROCESSES = [["postgres", "31.4", 812], ["ffmpeg", "18.0", 240], ["nginx", "2.7", 36],
             ["backup", "1.2", 104], ["sshd", "0.1", 9]]
JOURNAL = ["17:38:02 backup: snapshot started", "17:39:40 nginx: certificate renewed",
           "17:40:11 backup: 14,208 files, 3.1 GiB", "17:40:12 backup: snapshot finished",
           "17:41:30 smartd: sda temperature 41 °C", "17:41:58 sshd: accepted key for deploy"]

WIDGETS = [
    dict(op="gauge", label="CPU", value=54, unit="%", warn=70, crit=90),
    dict(op="stat", label="Outside", value=-3.5, unit="°C"),
    dict(op="bar", label="Disk /srv", value="93%", warn=80, crit=90),
    dict(op="chart", label="Network", unit="Mbit/s", series=["in", "out"],
         values=list(zip(wave(90, 60, 22), wave(90, 22, 10, 2)))),
    dict(op="clock", label="Paris", timezone="Europe/Paris"),
    dict(op="gauge", label="Memory", value=78, unit="%", warn=70, crit=90),
    dict(op="table", label="Busiest processes", columns=["NAME", "CPU %", "MiB"], rows=PROCESSES),
    dict(op="log", label="Journal", values=JOURNAL),
    dict(op="button", label="Lights", value="on"),
    dict(op="stat", label="Uptime", value=41, unit="days", ttl="5m", age="750s"),
    dict(op="chart", label="Requests", style="bars", values=wave(24, 12000, 8000), si=True),
    dict(op="stat", label="Backup", value="finished"),
    dict(op="gauge", label="Fan", value=1840, max=3000, unit="rpm"),
    dict(op="stat", label="Bytes sent since the router was last restarted", value=123456789012),
    dict(op="bar", label="Battery", value=18, unit="%", warn=20, crit=10),
    dict(op="chart", label="Flat", style="line", values=[7] * 20),
    dict(op="chart", label="Empty"),
    dict(op="gauge", label="Missing", value="N/A", unit="%"),
    dict(op="chart", label="Balance", values=wave(30, 1, 5) + [None] * 6 + wave(30, -1, 4)),
    dict(op="stat", label="Traffic", value=1234567, si=True, unit="B/s"),
]


def dashboard(count):
    return [dict(widget, id=f"t{i:02}") for i, widget in enumerate(WIDGETS[:count])]


def bounds(daemon, name):
    """A widget's x, y, w and h."""
    return daemon.ok("get", id=name)["bounds"]


def picture(daemon, name):
    x, y, w, h = bounds(daemon, name)
    return daemon.pixels()[y:y + h, x:x + w]


def where(pixels, color):
    """The mask of the pixels that are exactly this #rrggbb."""
    return np.all(pixels == tuple(bytes.fromhex(color[1:])), axis=-1)
