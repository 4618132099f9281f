"""scanout run beside hostile commands, servers and expressions: soak_run.py BUILD SECONDS

Meanwhile the file is edited 1,000 times, and the daemon and the broker are killed. Fails if a good
tile stops being updated, if anything outlives run, or if run's memory, descriptors or processes
have grown from the second quarter to the last.
"""

import itertools
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import Daemon, Run, memory_kib
from support.servers import Broker, WebServer

SAMPLES, ROWS = 1000, 10
SAMPLES_PER_RESTART = 250
# How many commands are running at a given moment varies by chance.
ALLOWED_GROWTH = {"KiB": 256, "descriptors": 2, "processes": 6}

HOSTILE = r"""
stat hangs exec='trap "" TERM; sleep 9999' every=2s timeout=1s
stat stops exec='kill -STOP $$' every=2s timeout=1s
stat floods exec=yes every=2s
log streams exec='yes "$(date)"'
stat shouts exec='yes error >&2' every=2s timeout=1s
stat forks exec='for i in 1 2 3 4 5; do setsid sleep 9999 & done; echo 1' every=2s
stat escapes exec='(setsid sh -c "trap \"\" TERM; sleep 9999" &); exit 1'
stat fails exec='exit $(($$ % 100 + 1))' every=1s
table rubbish exec='head -c 50000 /dev/urandom' every=1s
image noise exec='head -c 50000 /dev/urandom' every=2s tile=true
stat silent url=web:slow every=2s timeout=1s
stat endless url=web:endless every=2s
stat circle url=web:circle every=2s
table noisy url=web:noise every=1s format=json
agenda damaged url=web:noise every=2s
stat refused url=http://127.0.0.1:9/ every=1s
stat raises value:='$clock.now | error'
stat recurses value:='if $clock.now % 97 == 0 then def f: [f]; f else 1 end'
stat loops value:='if $clock.now % 101 == 0 then until(false; .) else 1 end'
stat churn each='$clock.now as $n | range($n; $n + 20)' value:=.
stat topic each='$topics[]' key=.topic value:=.payload
toggle lamp url=broker:lamp send=broker:lamp
when '$clock.now % 2 == 0' show page=None for=1s
"""
GOOD = ["stat good-{} exec='date +%s' every=2s",
        "chart good-{} exec='echo $$ 1' every=3s",
        "log good-{} exec=date every=5s history=20",
        "table good-{} exec='echo A,B; echo $$,2' format=csv every=4s",
        "gauge good-{} exec='while sleep 2; do echo 42; done'",
        "stat good-{} value:=$clock.now label:='$clock.now % 7'",
        "chart good-{} url=web:clock every=2s pick=now"]


def serve() -> WebServer:
    def endless(handler):
        handler.send_response(200)
        handler.end_headers()
        while True:
            handler.wfile.write(b"1" * 65536)

    return WebServer({
        "/clock": lambda page: page.answer({"now": int(time.time())}), "/endless": endless,
        "/slow": lambda page: time.sleep(2), "/noise": lambda page: page.answer(os.urandom(50000)),
        "/circle": lambda page: page.answer(status=302, Location="/circle")})


def screen(version: int, web: WebServer, broker: Broker) -> str:
    """Each version has one command, one field and one object that the last did not."""
    lines = [line.format(number) for number, line in zip(range(89), itertools.cycle(GOOD))]
    lines[version % len(lines)] += f" order={version}"
    return "\n".join([f"server web url={web.url}", f"server broker url={broker.url}",
                      "source clock url=web:clock every=1s", "source topics url=broker:t/#", *lines,
                      f"stat new-{version} exec='echo {version}; sleep 9999'", HOSTILE])


def zombies(parent: int) -> int:
    count = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            count += path.read_text().rpartition(")")[2].split()[:2] == ["Z", str(parent)]
        except OSError:
            pass
    return count


def sample(run: Run) -> tuple[int, int, int]:
    pid = run.process.pid
    return (memory_kib(pid, "Anonymous"), len(os.listdir(f"/proc/{pid}/fd")),
            len(run.descendants()) + zombies(pid))


def medians(samples: list[tuple[int, int, int]]) -> list[int]:
    return [statistics.median_low(column) for column in zip(*samples)]


def neglected(daemon: Daemon) -> list[str]:
    """The good tiles that are missing, have failed, or have had no value for too long."""
    names = [f"good-{number}" for number in range(89)]
    found = {name: daemon.ask({"op": "get", "id": name}) for name in names}
    return [name for name, reply in found.items()
            if not reply["ok"] or "note" in reply["object"] or reply["age"] > 15]


def main(build: Path, seconds: float, folder: Path, web: WebServer, broker: Broker) -> bool:
    path = folder / "soak.scanout"
    path.write_text(screen(0, web, broker))
    daemon = Daemon(build, folder, size="800x480")
    run = Run(daemon, path)
    samples, late, start = [], set(), time.monotonic()
    print(f"{'seconds':>8}{'reloads':>9}{'KiB':>7}{'descriptors':>13}{'processes':>11}")
    try:
        for number in range(1, SAMPLES + 1):
            time.sleep(max(start + seconds * number / SAMPLES - time.monotonic(), 0))
            samples.append(sample(run))
            if number % SAMPLES_PER_RESTART == SAMPLES_PER_RESTART // 2:
                daemon.kill()
                broker.stop()
                daemon = Daemon(build, folder, size="800x480")
                broker.start()
            elif number % SAMPLES_PER_RESTART == 0:
                late.update(neglected(daemon))
            broker.publish(f"t/{number % 20}", str(number))
            web.requests.clear()
            run.save(screen(number, web, broker))
            if number % (SAMPLES // ROWS) == 0:
                print("{:8.0f}{:9}{:7}{:13}{:11}".format(
                    time.monotonic() - start, run.log().count("reloaded"),
                    *medians(samples[-SAMPLES // ROWS:])), flush=True)
    finally:
        run.stop()
        daemon.stop()
    quarter = SAMPLES // 4
    early, last = medians(samples[quarter:2 * quarter]), medians(samples[-quarter:])
    growth = {name: after - before for name, before, after in zip(ALLOWED_GROWTH, early, last)}
    print("Growth:", ", ".join(f"{amount} {name}" for name, amount in growth.items()))
    print("Good tiles that were neglected:", " ".join(sorted(late)) or "none")
    return not late and all(growth[name] <= ALLOWED_GROWTH[name] for name in growth)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, serve() as web, Broker(Path(name)) as broker:
        sys.exit(not main(Path(sys.argv[1]).resolve(), float(sys.argv[2]), Path(name), web, broker))
