"""What the first page of a Grafana dashboard costs, beside the same queries through exec=curl.

Usage: grafana.py BUILD [DASHBOARD]. The default is Node Exporter Full where it is present, and else
a small dashboard of our own. It asks a real Prometheus, which scrapes a real node_exporter.

Time runs 60 times as fast as on a wall: a day's window with a refresh each minute becomes
24 minutes with one each second, which is as many points and as many new ones for each refresh.
"""

import json
import os
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Iterator

from harness import Run, memory_kib, processor_ms, running
from support import prometheus as servers
from support.daemon import wait_for

WINDOW, STEP, SECONDS = 1440, 2, 20
TARGET_MIB, TARGET_SHARE = 25, 0.2


def family_ms(pid: int) -> float:
    """The processor time of a process, and of the children that it has waited for."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    own = int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6
    return own + sum(map(int, ticks)) * 1000 / os.sysconf("SC_CLK_TCK")


def curl_lines(panels: list[Any], server: Any, exporter: Any) -> Iterator[str]:
    """A command gives one answer, so each query has a tile of its own."""
    for panel in panels:
        is_chart = panel["type"] == "timeseries"
        for target in panel["targets"]:
            query = shlex.quote("query=" + " ".join(servers.filled(target, exporter, "4s").split()))
            command = f"curl -sS {server.url}/api/v1/query --data-urlencode {query}"
            if is_chart:
                command = (f"now=$(date +%s); {command.replace('/query ', '/query_range ')}"
                           f" -d start=$((now - {WINDOW})) -d end=$now -d step={STEP}")
            yield (f"{'chart' if is_chart else 'stat'} panel-{panel['id']}-{target['refId']} "
                   f"format=prometheus every=1s exec={shlex.quote(command)}\n")


def measure(build: str, path: Path, words: list[str], server: Any) -> dict[str, float]:
    with running(build) as daemon:
        run = Run(daemon, path, *words, env=server.env)
        time.sleep(5)
        pids = [run.process.pid, *run.descendants()] if words else [run.process.pid]
        daemon_ms, runner_ms = processor_ms(daemon), sum(map(family_ms, pids))
        sizes, seen = [], set()
        for _ in range(SECONDS * 2):
            time.sleep(0.5)
            sizes.append([sum(memory_kib(pid, "Pss") for pid in group) / 1024
                          for group in ([daemon.process.pid], pids)])
            seen |= set(run.descendants())
        daemon_ms, runner_ms = processor_ms(daemon) - daemon_ms, sum(map(family_ms,
                                                                         pids)) - runner_ms
        assert not run.log(), run.log()
        assert not [one for one in daemon.scene() if one.get("note") or one["op"] == "problem"]
        run.stop()
    return {"daemon_ms": daemon_ms / SECONDS, "runner_ms": runner_ms / SECONDS,
            "daemon_mib": statistics.median(size[0] for size in sizes),
            "runner_mib": statistics.median(size[1] for size in sizes),
            "started": len(seen - set(pids))}


def main(build: str, dashboard: str = "") -> None:
    default = servers.NODE_EXPORTER_FULL
    path = Path(dashboard or (default if default.exists() else servers.OUR_DASHBOARD))
    board = json.loads(path.read_text())
    panels = servers.first_page(board)
    with tempfile.TemporaryDirectory() as name, servers.node_exporter() as exporter:
        folder = Path(name)
        names = json.dumps([panels, board["templating"]])
        history = servers.history_of(exporter, int(time.time()), WINDOW, 1, names)
        with servers.prometheus(folder, lambda address: {"node": (exporter.address, "/metrics")},
                                "1s", history) as server:
            wait_for(lambda: server.result("count_over_time(up[1m]) > 4"), 90)
            (folder / "page.json").write_text(json.dumps(
                {**board, "panels": [one for one in board["panels"] if not one.get("collapsed")],
                 "refresh": "1s", "time": {"from": f"now-{WINDOW}s"}}))
            (folder / "curl.scanout").write_text("".join(curl_lines(panels, server, exporter)))
            ours = measure(build, folder / "page.json", ["scrape_interval=1s"], server)
            curl = measure(build, folder / "curl.scanout", [], server)
    queries = sum(len(one["targets"]) for one in panels)
    print(f"{path.name}: {len(panels)} panels, {queries} queries")
    for label, cost in ("query=", ours), ("exec=curl", curl):
        print(f"{label:9} for each refresh: daemon {cost['daemon_ms']:.1f} ms, "
              f"runner and its children {cost['runner_ms']:.1f} ms")
    share = (ours["daemon_ms"] + ours["runner_ms"]) / (curl["daemon_ms"] + curl["runner_ms"])
    print(f"Processor: {share:.2f} of curl's; the target is under {TARGET_SHARE}")
    together, buffer = ours["daemon_mib"] + ours["runner_mib"], 1920 * 1080 * 4 / 2 ** 20
    print(f"PSS: daemon {ours['daemon_mib']:.1f} MiB and runner {ours['runner_mib']:.1f} MiB; "
          f"together {together:.1f} with the display's buffer, and {together - buffer:.1f} "
          f"without it; the target is {TARGET_MIB}")
    print(f"Processes that query= was seen to start: {ours['started']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
