"""A web server and an MQTT broker of the test's own, on the loopback address."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.cli import Background, read_line
from support.daemon import TIMEOUT, wait_for

Request = namedtuple("Request", "method path headers body port")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def make_certificate(folder):
    """A self-signed certificate for 127.0.0.1, which is also its own CA, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2", "-subj",
                    "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate,
                    "-keyout", key], check=True, capture_output=True)
    return certificate, key


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self, body=b"", status=200, **headers):
        """Bytes and text go as they are, and anything else as JSON. Content_Type is a header."""
        if not isinstance(body, (bytes, str)):
            body, headers = json.dumps(body), {"Content_Type": "application/json", **headers}
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(
            Request(self.command, self.path, self.headers, body, self.client_address[1]))
        path = self.path.split("?")[0]
        if path not in self.server.pages:
            self.answer(status=404)
        elif callable(page := self.server.pages[path]):
            page(self)
        else:
            self.answer(page)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


class WebServer(ThreadingHTTPServer):
    """`pages` maps a path to what Handler.answer takes, or to a function of the handler."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, pages=None, port=0, certificate=None, host="127.0.0.1"):
        super().__init__((host, port), Handler)
        self.pages, self.requests, self.closing = pages or {}, [], threading.Event()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def count(self, path):
        return sum(request.path.split("?")[0] == path for request in self.requests)

    def handle_error(self, request, address):
        """A client may hang up on an answer that is too long."""

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Broker:
    """A real Mosquitto. With `secure`, it has TLS and wants the user panel with `password`."""

    password = "s3cret-pw"

    def __init__(self, folder, secure=False):
        self.port, self.folder, self.process = free_port(), folder, None
        self.url = f"mqtt{'s' if secure else ''}://127.0.0.1:{self.port}"
        self.options = ["-h", "127.0.0.1", "-p", str(self.port)]
        # As root it would become a user who may not read the test's folder.
        settings = [f"listener {self.port} 127.0.0.1", "user root", "log_type all",
                    "set_tcp_nodelay true"]
        if secure:
            self.certificate, key = make_certificate(folder)
            subprocess.run(["mosquitto_passwd", "-b", "-c", folder / "users", "panel",
                            self.password], check=True, capture_output=True)
            settings += [f"certfile {self.certificate}", f"keyfile {key}",
                         f"password_file {folder / 'users'}"]
            self.options += ["--cafile", self.certificate, "-u", "panel", "-P", self.password]
        else:
            settings.append("allow_anonymous true")
        (folder / "broker.conf").write_text("\n".join(settings) + "\n")
        self.start()

    def start(self):
        program = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")
        with (self.folder / "broker.log").open("wb") as log:
            self.process = subprocess.Popen([program, "-c", self.folder / "broker.conf"],
                                            stderr=log)
        wait_for(lambda: " running" in self.log())

    def stop(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return (self.folder / "broker.log").read_text()

    def subscriptions(self, topic):
        """How often a client has subscribed to just that topic since the start."""
        return self.log().count(f"\t{topic} (QoS")

    def connections(self):
        return self.log().count("New client connected") - self.log().count(" disconnected.")

    def publish(self, topic, payload, retain=False):
        text = payload if isinstance(payload, str) else json.dumps(payload)
        subprocess.run(["mosquitto_pub", *self.options, "-q", "1", "-t", topic,
                        *(["-s"] if text else ["-n"]), *(["-r"] if retain else [])],
                       input=text.encode(), check=True, timeout=TIMEOUT)

    def listen(self, topic):
        """A subscriber, for a `with` block. Its `next()` gives the line "TOPIC PAYLOAD"."""
        before = self.subscriptions(topic)
        listener = Background("mosquitto_sub", *self.options, "-v", "-t", topic)
        listener.next = lambda: read_line(listener.stdout).rstrip("\n")
        wait_for(lambda: self.subscriptions(topic) > before)
        return listener

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
