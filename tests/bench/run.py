"""What scanout run costs: run.py BUILD [WORD...]

The words pick cases by name. The exit status is 1 if one misses its target.
"""

import contextlib
import itertools
import json
import socket
import statistics
import sys
import time
from pathlib import Path

import reading
from harness import Run, memory_kib, running
from support.screen_file import shown
from support.servers import Broker, WebServer, make_certificate

REFRESH_MS = 1000 / 60
NOTICED_MS = 100


@contextlib.contextmanager
def live(daemon, text):
    path = daemon.folder / "bench.scanout"
    path.write_text(text)
    run = Run(daemon, path)
    try:
        yield run
        assert not run.log(), run.log()
    finally:
        run.stop()


def once(daemon, text, rounds=9):
    """The median time from starting run to the frame, on a screen that is empty."""
    path, times = daemon.folder / "once.scanout", []
    path.write_text(text)
    for _ in range(rounds):
        daemon.batch([{"op": "remove", "owner": str(path)}, {"op": "sync"}])
        start = time.perf_counter()
        daemon.cli("run", "--once", path)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def starting(build):
    with running(build) as daemon:
        plain = once(daemon, "".join(f"stat s{i} value={i}\n" for i in range(100)))
        computed = once(daemon, "let n:=[1]\n" + "".join(
            f"stat s{i} value:='$n | map(. * {i}) | add'\n" for i in range(100)))
        assert shown(daemon, "s99") == "99"
    print(f"100 tiles are on the screen in {plain:.0f} ms, and with an expression each in "
          f"{computed:.0f} ms: {computed / plain:.1f} times; the target is 10")
    return computed < 10 * plain


def copies(build):
    with running(build) as daemon:
        base, few, many = (once(daemon, f"stat s each='range({count})' value:='. * 2' label:=.")
                           for count in (1, 100, 1000))
    ratio = (many - base) / (few - base)
    print(f"Beyond the {base:.0f} ms of one copy, 100 take {few - base:.0f} ms and 1,000 take "
          f"{many - base:.0f} ms: {ratio:.1f} times; the target is 15")
    return ratio < 15


def packet(kind, *parts):
    """Of MQTT 3.1.1, and under 128 bytes. Starting a publisher would be part of the time."""
    body = b"".join(parts)
    return bytes([kind, len(body)]) + body


def message_times(build, beside=""):
    """The sorted times from each of 300 messages to its frame."""
    with running(build, "--max-fps", 60, size="800x480") as daemon, \
            Broker(daemon.folder) as broker, \
            live(daemon, f"stat s url={broker.url}/t value:=.n\n{beside}") as run, \
            socket.create_connection(("127.0.0.1", broker.port)) as client:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.sendall(packet(0x10, b"\0\4MQTT\4\2\0\0\0\1b"))
        run.until(lambda: broker.subscriptions("t"))
        times = []
        for number in range(300):
            time.sleep(number % 17 / 1000)
            start = time.perf_counter()
            client.sendall(packet(0x30, b"\0\1t", json.dumps({"n": number}).encode()))
            while shown(daemon, "s") != str(number):
                time.sleep(0.0002)
            daemon.ok("sync")
            times.append(1000 * (time.perf_counter() - start))
    return sorted(times)


def messages(build):
    times = message_times(build)
    print(f"From an MQTT message to its frame: median {times[150]:.1f} ms, 99% {times[296]:.1f}, "
          f"worst {times[-1]:.1f}; the target is {REFRESH_MS + 5:.1f}")
    return times[296] < REFRESH_MS + 5


def calendar(build):
    """Each fetch brings a calendar with another title in it, so all of it is read again."""
    text, numbers = reading.calendar(5000), itertools.count()
    with WebServer({"/": lambda handler: handler.answer(
            text.replace("Appointment", f"{next(numbers)}"))}) as web:
        times = message_times(build, f"agenda a url={web.url} every=1s since=now until=90d")
    print(f"The same beside a calendar of 5,000 events that was read {len(web.requests)} times: "
          f"median {times[150]:.1f} ms, worst {times[-1]:.1f}; the target is {NOTICED_MS}")
    return len(web.requests) > 2 and times[-1] < NOTICED_MS


def memory(build):
    """Both connections use TLS. The web server's certificate is added to the system's."""
    with running(build) as daemon, Broker(daemon.folder, secure=True) as broker:
        (daemon.folder / "web").mkdir()
        certificate = make_certificate(daemon.folder / "web")
        trusted = daemon.folder / "trusted.pem"
        trusted.write_bytes(Path("/etc/ssl/certs/ca-certificates.crt").read_bytes() +
                            certificate[0].read_bytes())
        answer = {"hourly": {"t": list(range(168))}, "now": 5}
        with WebServer({"/": answer}, certificate=certificate) as web, live(daemon, "\n".join([
                f"source web url={web.url} ca=trusted.pem every=1s",
                f"server home url={broker.url} user=panel password={broker.password} "
                "ca=certificate.pem",
                *(f"stat w{i} value:='$web.now + {i}'\nstat m{i} url=home:t{i} value:=.n"
                  for i in range(6))])) as run:
            run.until(lambda: broker.subscriptions("t5"))
            broker.publish("t5", {"n": 1})
            run.until(lambda: shown(daemon, "m5") == "1" and len(web.requests) > 5)
            sizes = [memory_kib(pid, "Pss") / 1024 for pid in [run.process.pid, *run.descendants()]]
    print(f"With HTTPS and MQTT over TLS, the runner holds {sizes[0]:.1f} MiB PSS and its child "
          f"{sum(sizes[1:]):.1f}: {sum(sizes):.1f} in all; the target is 14")
    return sum(sizes) < 14


def main(build, *words):
    cases = [case for case in (starting, copies, messages, calendar, memory)
             if not words or case.__name__ in words]
    return all([case(build) for case in cases])


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
