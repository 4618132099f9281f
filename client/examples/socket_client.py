#!/usr/bin/env python3
"""Draws through the bare socket: a line of JSON out, a line of JSON back."""

import json
import math
import os
import socket
import sys
from typing import Any

with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(os.environ.get("SCANOUT_SOCKET", "/run/scanout.sock"))
    replies = connection.makefile("rb")

    def ask(message: object) -> Any:
        connection.sendall(json.dumps(message).encode() + b"\n")
        reply = json.loads(replies.readline())
        if not reply["ok"]:
            sys.exit(reply["error"]["message"])
        return reply

    screen = ask({"op": "info"})
    width, height = screen["width"], screen["height"]
    wave = [[x, height * (0.6 - 0.2 * math.sin(6 * math.pi * x / width))]
            for x in range(0, width + 4, 4)]

    # A list is a batch, which reaches the screen as one frame.
    ask([
        {"op": "fill", "color": "linear-gradient(#123, #000)"},
        {"op": "line", "points": wave, "thickness": "1%", "join": "round",
         "color": "linear-gradient(to right, deepskyblue, gold)"},
        {"op": "text", "text": f"{width} × {height}", "x": "50%", "y": "12%", "size": "10%",
         "align": "center"},
    ])
