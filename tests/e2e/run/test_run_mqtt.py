"""url=mqtt(s):// and send=, against a real Mosquitto."""

from support.cli import stored
from support.screen_file import is_stale, note, problems, shown
from support.servers import Broker


def test_a_panel_over_tls_with_a_password_has_one_connection(start, driven, tmp_path):
    daemon = start(size="640x360")
    with Broker(tmp_path, secure=True) as broker:
        broker.publish("z/lamp", {"state": "OFF"}, retain=True)
        running = driven(daemon, f"""
            server home url={broker.url} user=panel password:=$ENV.PW ca=certificate.pem
            source door url=home:z/door
            toggle lamp url=home:z/lamp value:=.state send=home:z/lamp/set \\
                        body='{{state: (if $value then "ON" else "OFF" end)}}'
            stat   alert value='Close the door' visible:='$door.contact == false'
            stat   text url=home:z/text
            """, env={"PW": broker.password})
        running.until(lambda: stored(daemon, "lamp").get("value") is False)
        running.until(lambda: broker.subscriptions("z/door") and broker.subscriptions("z/text"))
        assert broker.connections() == 1
        broker.publish("z/door", {"contact": True})
        broker.publish("z/text", "x" * 40000)
        running.until(lambda: stored(daemon, "alert").get("visible") is False)
        running.until(lambda: stored(daemon, "text").get("value") == "x" * 40000)
        with broker.listen("z/lamp/set") as listener:
            daemon.ok("tap", id="lamp")
            assert listener.next() == 'z/lamp/set {"state":"ON"}'
        running.save(f"""stat password url={broker.url}/t user=panel password=no ca=certificate.pem
                         stat stranger url={broker.url}/t user=panel password:=$ENV.PW""")
        running.until(lambda: note(daemon, "password") and note(daemon, "stranger"))
        assert note(daemon, "password") == "login refused"
        assert note(daemon, "stranger") == "certificate not trusted"


def test_a_lost_broker_shows_at_once_and_is_subscribed_to_again(start, driven, broker):
    daemon = start(size="640x360")
    running = driven(daemon, f"""
        source s url={broker.url}/t
        stat a value:=$s.v
        chart c url={broker.url}/t pick=v
        toggle t off send={broker.url}/set
        stat fixed 1
        """)
    running.until(lambda: broker.subscriptions("t"))
    for _ in range(2):
        broker.publish("t", {"v": 5})
    running.until(lambda: stored(daemon, "c").get("values") == [[5], [5]])
    broker.stop()
    running.until(lambda: is_stale(daemon, "a") and is_stale(daemon, "c"))
    assert shown(daemon, "a") == "5" and not is_stale(daemon, "fixed")
    running.until(lambda: note(daemon, "a") == "connection lost")
    daemon.ok("tap", id="t")
    running.until(lambda: note(daemon, "t"))
    assert stored(daemon, "t")["value"] is False and "s: connection lost" in problems(daemon)
    broker.start()
    running.advance_until("1m", lambda: broker.subscriptions("t"))
    running.until(lambda: not problems(daemon) and not note(daemon, "a"))
    assert is_stale(daemon, "a"), "nothing has said that the old value still holds"
    broker.publish("t", {"v": 6})
    running.until(lambda: shown(daemon, "a") == "6" and not is_stale(daemon, "a"))
    running.until(lambda: not is_stale(daemon, "c"))


def test_a_retained_message_shows_and_under_a_ttl_is_stale(daemon, driven, broker):
    broker.publish("t", "21.5", retain=True)
    running = driven(daemon, f"stat plain url={broker.url}/t\nstat timed url={broker.url}/t ttl=1h")
    running.until(lambda: stored(daemon, "plain").get("value") and is_stale(daemon, "timed"))
    assert stored(daemon, "timed")["value"] == stored(daemon, "plain")["value"]
    assert shown(daemon, "plain") == "21.5" and not is_stale(daemon, "plain")
    broker.publish("t", "22")
    running.until(lambda: shown(daemon, "timed") == "22" and not is_stale(daemon, "timed"))
    running.save(running.path.read_text() + f"\nstat late url={broker.url}/t")
    running.until(lambda: shown(daemon, "late") == "22")


def test_a_wildcard_gives_a_row_for_each_topic(start, driven, broker):
    daemon = start(size="640x360")
    for room, degrees in ("hall", 19), ("bath", 23):
        broker.publish(f"rooms/{room}", {"t": degrees}, retain=True)
    running = driven(daemon, rf"""
        source rooms url={broker.url}/rooms/+
        stepper room each='$rooms[]' key=.topic value:=.payload.t label:='.topic[6:]' \
                     send:='"{broker.url}/\(.topic)/set"'
        """)
    running.until(lambda: shown(daemon, "room/rooms%2Fhall") == "19")
    assert stored(daemon, "room/rooms%2Fbath")["label"] == "bath"
    with broker.listen("rooms/+/set") as listener:
        daemon.ok("tap", id="room/rooms%2Fhall", part="+")
        assert listener.next() == "rooms/hall/set 20"
    broker.publish("rooms/attic", {"t": 12})
    broker.publish("rooms/bath", "", retain=True)
    running.until(lambda: set(daemon.ok("list")["ids"]) == {"room/rooms%2Fhall",
                                                            "room/rooms%2Fattic"})


def test_when_runs_for_news_and_not_for_what_was_retained_or_reloaded(timed, driven, broker):
    def publish(contact, **options):
        publish.count += 1
        broker.publish("door", {"contact": contact, "n": publish.count}, **options)
        running.until(lambda: shown(timed, "n") == str(publish.count))

    publish.count = 0
    broker.publish("door", {"contact": False, "n": 0}, retain=True)
    running = driven(timed, f"""
        source door url={broker.url}/door
        source bell url={broker.url}/bell
        log events
        when '$door.contact == false' log events value:='"open \\($door.n)"'
        when '$bell == "ring"' log events value=ring
        stat n value:=$door.n
        """)
    running.until(lambda: shown(timed, "n") == "0" and broker.subscriptions("bell"))
    running.hang_up()
    for contact in False, True, False, False, True, False:
        publish(contact)
    broker.publish("bell", "ring")
    running.until(lambda: stored(timed, "events").get("values") == ["open 3", "open 6", "ring"])


def test_the_last_message_returns_after_the_daemon_restarts(start, run, broker, build, tmp_path):
    first = start()
    running = run(first, f"stat a url={broker.url}/t\nstat b url={broker.url}/t value:='. + 1'\n"
                         f"chart c url={broker.url}/t")
    running.until(lambda: broker.subscriptions("t"))
    broker.publish("t", "1")
    running.until(lambda: shown(first, "b") == "2")
    running.after(first.kill, "went away")
    broker.publish("t", "5")
    second = type(first)(build, first.folder)
    try:
        running.until(lambda: [shown(second, name) for name in "ab"] == ["5", "6"])
        running.until(lambda: stored(second, "c").get("values") == [[5]])
    finally:
        running.stop()
        second.stop()
