"""Prometheus, node_exporter and VictoriaMetrics on the loopback address, and a server of ours."""

import contextlib
import json
import socket
import subprocess
import threading
import urllib.error
import urllib.parse
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from time import time as clock

from support.cli import Background
from support.daemon import TIMEOUT, wait_for
from support.machine import require_tools

OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
OUR_DASHBOARD = Path(__file__).with_name("node.json")
NODE_EXPORTER_FULL = Path(__file__).parents[3] / "shared/data/grafana/node-exporter-full.json"


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def fetch(url, body=None):
    """The status and the body, of an error too. The status is 0 if nobody answers."""
    try:
        with OPENER.open(url, body, TIMEOUT) as response:
            return response.status, response.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()
    except OSError:
        return 0, b""


class Server:
    def __init__(self, address):
        self.address, self.url = address, f"http://{address}"
        self.env = {"PROMETHEUS": self.url, "no_proxy": "127.0.0.1"}

    def answer(self, query, **range_):
        """The bytes of its answer. With start, end and step, the query is for that range."""
        path = "query_range" if "step" in range_ else "query"
        form = urllib.parse.urlencode({"query": query, **range_}).encode()
        return fetch(f"{self.url}/api/v1/{path}", form)[1]

    def result(self, query, **range_):
        return json.loads(self.answer(query, **range_) or "{}").get("data", {}).get("result")


@contextlib.contextmanager
def serving(command, address, ready):
    require_tools(command[0])
    with Background(*command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        wait_for(lambda: fetch(f"http://{address}{ready}")[0] == 200, 90)
        yield Server(address)


def node_exporter():
    address = free_address()
    return serving(["prometheus-node-exporter", f"--web.listen-address={address}",
                    "--no-collector.systemd", "--no-collector.textfile"], address, "/")


def prometheus(folder, jobs=lambda address: {}, interval="250ms", history=""):
    """`jobs` makes {job: (address, path)} from its own address. `history` is OpenMetrics text."""
    address = free_address()
    (folder / "config").write_text(json.dumps({
        "global": {"scrape_interval": interval},
        "scrape_configs": [
            {"job_name": job, "metrics_path": path, "static_configs": [{"targets": [target]}]}
            for job, (target, path) in jobs(address).items()]}))
    if history:
        require_tools("promtool")
        (folder / "history").write_text(history + "# EOF\n")
        subprocess.run(["promtool", "tsdb", "create-blocks-from", "openmetrics",
                        "--max-block-duration=100h", folder / "history", folder / "data"],
                       check=True, capture_output=True)
    return serving(["prometheus", f"--config.file={folder}/config",
                    "--storage.tsdb.retention.time=50y",
                    f"--storage.tsdb.path={folder}/data", f"--web.listen-address={address}"],
                   address, "/-/ready")


@contextlib.contextmanager
def victoria_metrics(folder, history):
    address = free_address()
    with serving(["victoria-metrics", f"-httpListenAddr={address}", "-retentionPeriod=50y",
                  f"-storageDataPath={folder}/data"], address, "/health") as server:
        assert fetch(f"{server.url}/api/v1/import/prometheus", history.encode())[0] == 204
        fetch(f"{server.url}/internal/force_flush")
        yield server


def history_of(exporter, end, span, step, names=""):
    """OpenMetrics text for `span` seconds up to `end`, made from one scrape of a real exporter.

    Counters climb to what they are now, and gauges that can vary waver below it.
    """
    lines, is_counter = [], False
    for line in fetch(f"{exporter.url}/metrics")[1].decode().splitlines():
        if line.startswith("# TYPE"):
            is_counter = line.endswith("counter")
        series, _, value = line.rpartition(" ")
        name, _, labels = series.rstrip("}").partition("{")
        if line.startswith("#") or (names and name not in names):
            continue
        labels = ",".join(filter(None, [labels, f'instance="{exporter.address}",job="node"']))
        is_steady = name.endswith(("Total_bytes", "size_bytes", "_info", "time_seconds"))
        for ago in range(span, -1, -step):
            waver = ago // step * 7919 % 97 / 97
            share = 1 - (ago + waver * step / 2) / (2 * span) if is_counter else 1 - waver / 10
            lines.append(f"{name}{{{labels}}} {float(value) * (is_steady or share)} {end - ago}\n")
    return "".join(lines)


def vector(*series, **members):
    """An answer to a query. Each series is its labels and its value."""
    return {"status": "success", **members, "data": {"resultType": "vector", "result": [
        {"metric": labels, "value": [0, str(value)]} for labels, value in series]}}


def matrix(*series, **members):
    """An answer to a range query. Each series is its labels and its pairs of time and value."""
    return {"status": "success", **members, "data": {"resultType": "matrix", "result": [
        {"metric": labels, "values": [[time, str(value)] for time, value in points]}
        for labels, points in series]}}


class Recorder(Server):
    """A server that keeps each request in `requests`, as its form with `method` and `path`.

    `respond` takes such a request, and gives an answer as a dict, or a status and bytes.
    """

    def __init__(self, respond):
        self.respond, self.requests = respond, []
        recorder = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, wbufsize = "HTTP/1.1", -1

            def do_POST(self):
                path, _, form = self.path.partition("?")
                form = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode() or form
                request = {**dict(urllib.parse.parse_qsl(form)), "method": self.command,
                           "path": path, "authorization": self.headers["Authorization"]}
                recorder.requests.append(request)
                answer = recorder.respond(request)
                status, body = (200,
                                json.dumps(answer).encode()) if type(answer) is dict else answer
                self.send_response(status)
                self.send_header("Content-Length", len(body))
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST

            def log_message(self, *words):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.http.handle_error = lambda *client: None  # A run that ends drops its connections.
        super().__init__(f"127.0.0.1:{self.http.server_port}")
        threading.Thread(target=self.http.serve_forever, args=[0.02], daemon=True).start()

    def asked(self, text=""):
        """The requests whose query has this text."""
        return [one for one in self.requests if "query" in one and text in one["query"]]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.http.shutdown()
        self.http.server_close()


def passing_to(server):
    """For a Recorder that stands in front of a real server."""
    def respond(request):
        form = urllib.parse.urlencode({name: value for name, value in request.items()
                                       if name not in ("method", "path", "authorization")})
        if request["method"] == "GET":
            return fetch(f"{server.url}{request['path']}?{form}")
        return fetch(server.url + request["path"], form.encode())
    return respond


def holding(series, labels=None):
    """For a Recorder: `series` has the labels and value of each series of a query, by its text.

    A value may be a function of the time. `labels` has the values of each label.
    """
    def respond(request):
        if request["path"].endswith("/values"):
            return {"status": "success", "data": labels.get(request["path"].split("/")[-2], [])}
        found = series.get(request["query"], [])
        if "step" not in request:
            time = float(request.get("time", 0)) or clock()
            answer = vector(*[(own, at(value, time)) for own, value in found])
            for item in answer["data"]["result"]:
                item["value"][0] = time
            return answer
        times = range(int(request["start"]), int(request["end"]) + 1, int(request["step"]))
        return matrix(*[(own, [(time, at(value, time)) for time in times]) for own, value in found])

    def at(value, time):
        return value(time) if callable(value) else value
    return respond


def all_panels(board):
    return [one for top in board["panels"] for one in [top, *top.get("panels", [])]
            if one["type"] != "row"]


def first_page(board):
    """Of these two dashboards, that is the panels that are in no collapsed row."""
    return [one for one in board["panels"] if one["type"] != "row"]


def filled(target, exporter, rate_interval):
    """A query of one of these two dashboards, as Grafana would send it."""
    return (target["expr"].replace("$node", exporter.address).replace("$job", "node")
            .replace("$__rate_interval", rate_interval))
