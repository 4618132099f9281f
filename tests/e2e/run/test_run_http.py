"""url=http(s)://, against servers that behave and servers that do not."""

import base64
import gzip
import io
import os
from pathlib import Path

import pytest
from PIL import Image

from support.cli import stored
from support.screen_file import is_stale, note, problems, shown
from support.servers import WebServer, free_port, make_certificate


def test_one_fetch_feeds_every_tile_that_names_the_place(daemon, driven, web):
    web.pages["/now"] = {"temp": 3.5, "wind": {"speed": 12}, "sky": "rain"}
    running = driven(daemon, f"""
        source wx url={web.url}/now every=15m
        stat a value:=$wx.temp label:=$wx.sky
        stat b from=$wx.wind pick=speed
        stat c every=15m url={web.url}/now value:=.sky
        stat d url={web.url}/now every=15m pick=wind.speed
        """)
    running.until(lambda: [shown(daemon, name) for name in "abcd"] == ["3.5", "12", "rain", "12"])
    assert stored(daemon, "a")["label"] == "rain" and len(web.requests) == 1
    web.pages["/now"] = {"temp": 4, "wind": {}, "sky": "sun"}
    running.advance("14m")
    running.advance("1m")
    running.until(lambda: shown(daemon, "a") == "4" and shown(daemon, "c") == "sun")
    running.until(lambda: daemon.ok("get", id="d")["severity"] == "missing")
    assert len(web.requests) == 2 and len({request.port for request in web.requests}) == 1
    assert not problems(daemon)


def test_the_format_follows_the_content_type_or_the_ending(daemon, driven, web):
    picture = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(picture, "PNG")
    web.pages.update({
        "/typed": lambda page: page.answer("Name;Preis\nKäse;2\n".encode("latin-1"),
                                           Content_Type="text/csv; charset=iso-8859-1"),
        "/named.csv": "A,B\n1,2\n",
        "/packed": lambda page: page.answer(gzip.compress(b'{"v":7}'), Content_Encoding="gzip"),
        "/text": "all well\n", "/id": '{"id":9921020321007113}', "/p": picture.getvalue()})
    running = driven(daemon, f"""
        table typed url={web.url}/typed
        table named url={web.url}/named.csv?key=1
        stat packed url={web.url}/packed value:=.v
        stat text url={web.url}/text
        stat long url={web.url}/id value:=.id as=text
        image p url={web.url}/p x=0 y=0 w=8 h=8 z=9
        """)
    running.until(lambda: stored(daemon, "typed").get("rows") == [["Käse", "2"]])
    running.until(lambda: stored(daemon, "named").get("columns") == ["A", "B"])
    running.until(lambda: [shown(daemon, name) for name in ["packed", "text", "long"]] ==
                  ["7", "all well", "9921020321007113"])
    running.until(lambda: daemon.ok("read", x=4, y=4)["color"] == "#ff0000")


@pytest.mark.parametrize("etag", [True, False])
def test_an_unchanged_answer_renews_the_tiles_and_draws_nothing(timed, driven, web, etag):
    def page(handler):
        if handler.headers.get("If-None-Match") == '"1"':
            handler.answer(status=304)
        else:
            handler.answer([{"n": "a", "v": 1}], **({"ETag": '"1"'} if etag else {}))

    web.pages["/list"] = page
    running = driven(timed, f"""source list url={web.url}/list
        stat each each='$list[]' value:=.v label:=.n
        table whole url={web.url}/list""")
    running.until(lambda: shown(timed, "each/0") == "1" and stored(timed, "whole").get("rows"))
    timed.advance(60)
    frames = timed.stats()["frames"]
    running.advance("1m")
    running.until(lambda: all(timed.ok("get", id=name)["age"] < 1 for name in ["each/0", "whole"]))
    assert timed.stats()["frames"] == frames
    assert ("If-None-Match" in web.requests[-1].headers) == etag


def test_a_bad_server_harms_its_own_tiles_alone(daemon, driven, web):
    def endless(handler):
        handler.send_response(200)
        handler.end_headers()
        while not web.closing.is_set():
            handler.wfile.write(b"1" * 65536)

    def not_http(handler):
        handler.wfile.write(b"\x00\xff rubbish\r\n\r\n")
        handler.close_connection = True

    def cut_short(handler):
        handler.answer("12", Content_Length=9)
        handler.close_connection = True

    bomb = gzip.compress(bytes(8 << 20))
    web.pages.update({
        "/endless": endless, "/rubbish": not_http, "/short": cut_short, "/good": "1",
        "/bomb": lambda page: page.answer(bomb, Content_Encoding="gzip"),
        "/circle": lambda page: page.answer(status=302, Location="/circle"),
        "/file": lambda page: page.answer(status=302, Location="file:///etc/hostname"),
        "/broken": lambda page: page.answer("token=hunter2", status=500),
        "/html": lambda page: page.answer("<b>hunter2", Content_Type="application/json"),
        "/slow": lambda page: web.closing.wait()})
    expected = {"endless": "the answer is over 4 MiB", "bomb": "the answer is over 4 MiB",
                "rubbish": "the answer is not HTTP", "short": "connection lost",
                "circle": "too many redirects", "file": "a redirect leads to no web address",
                "broken": "server error (500)", "gone": "not found (404)"}
    running = driven(daemon, "".join(f"stat {name} url={web.url}/{name}\n"
                                     for name in [*expected, "html", "slow", "good"]) +
                     f"stat down url=http://127.0.0.1:{free_port()}/")
    expected["down"] = "connection refused"
    running.until(lambda: {name: note(daemon, name) for name in expected} == expected)
    running.until(lambda: note(daemon, "html") and shown(daemon, "good") == "1")
    assert note(daemon, "slow") is None
    running.advance("30s")
    running.until(lambda: note(daemon, "slow") == "timed out")
    assert "127.0.0.1: connection refused" in problems(daemon) and note(daemon, "good") is None
    assert "hunter2" not in str(daemon.ok("dump"))


def test_retries_back_off_and_heed_retry_after(daemon, driven, web):
    def fail_with(status, **headers):
        web.pages["/v"] = lambda page: page.answer(status=status, **headers)

    def expect_next_after(seconds):
        """A status that changes shows that run has had the answer, and so has set its timer."""
        count, status = len(web.requests), 510 + len(web.requests)
        fail_with(status)
        running.advance(seconds - 0.5)
        running.hang_up()
        assert len(web.requests) == count
        running.advance(0.5)
        running.until(lambda: str(status) in note(daemon, "v"))

    fail_with(500)
    running = driven(daemon, f"source s url={web.url}/v every=5s\nstat v from=$s")
    running.until(lambda: note(daemon, "v"))
    for seconds in 1, 2, 4, 8, 16, 32, 60, 60:
        expect_next_after(seconds)
    assert problems(daemon) == ["s: server error (518)"] and is_stale(daemon, "v")
    fail_with(429, Retry_After=600)
    running.advance(60)
    running.until(lambda: "429" in note(daemon, "v"))
    expect_next_after(600)
    web.pages["/v"] = "5"
    running.advance(60)
    running.until(lambda: shown(daemon, "v") == "5" and not note(daemon, "v"))
    assert not problems(daemon) and not is_stale(daemon, "v")


def test_credentials_never_follow_a_redirect_to_another_host(daemon, driven, web):
    with WebServer({"/v": "2"}, host="127.0.0.2") as host, WebServer({"/v": "3"}) as port:
        web.pages.update({"/v": "1", **{
            f"/{name}": lambda page, to=to: page.answer(status=302, Location=f"{to}/v")
            for name, to in [("same", ""), ("host", host.url), ("port", port.url)]}})
        running = driven(daemon, f"""
            server api url={web.url}/ token:=$ENV.TOKEN header='X-Api-Key: k'
            stat same url=api:same header='X-More: m'
            stat host url=api:/host
            stat port url={web.url}/port user=u password=p
            """, env={"TOKEN": "t"})
        running.until(lambda: [shown(daemon, name) for name in ["same", "host", "port"]] ==
                      ["1", "2", "3"])
    seen = {request.path: request.headers for request in web.requests}
    assert [seen["/v"][name] for name in ["Authorization", "X-Api-Key", "X-More"]] == [
        "Bearer t", "k", "m"]
    assert seen["/port"]["Authorization"] == "Basic " + base64.b64encode(b"u:p").decode()
    for request in host.requests + port.requests:
        assert "Authorization" not in request.headers and "X-Api-Key" not in request.headers


def test_a_certificate_is_verified(daemon, driven, tmp_path):
    with WebServer({"/": "1"}, certificate=make_certificate(tmp_path)) as server:
        running = driven(daemon, f"""stat trusted url={server.url} ca=certificate.pem
                                     stat unknown url={server.url}""")
        running.until(lambda: shown(daemon, "trusted") == "1" and note(daemon, "unknown"))
    assert note(daemon, "unknown") == "certificate not trusted"


def test_a_proxy_is_used(daemon, driven, web):
    web.pages["http://127.0.0.2:9/v"] = "4"
    running = driven(daemon, "stat v url=http://127.0.0.2:9/v",
                     env={"http_proxy": web.url, "no_proxy": "", "NO_PROXY": ""})
    running.until(lambda: shown(daemon, "v") == "4")


def test_secrets_reach_no_screen_state_log_or_command_line(start, driven, web, tmp_path):
    daemon = start("--state", tmp_path / "state", size="640x360")
    web.pages["/SECRET"] = lambda page: page.answer("no", status=401)
    down = f"127.0.0.1:{free_port()}"
    running = driven(daemon, f"""
        server api url=http://me:SECRET@{down}/SECRET token=SECRET
        stat a url=api:SECRET?key=SECRET header='X-Key: SECRET'
        stat b url:=$ENV.ADDRESS
        stat c url=mqtt://me:SECRET@{down}/SECRET
        stat d url={web.url} token:='$ENV.ADDRESS | tonumber'
        stat e value:='$ENV.ADDRESS | error'
        stat f url:='"SECRET" + $ENV.ADDRESS'
        stat g exec='cat token' format=json every=1h
        gauge h exec='cat token' every=1h
        toggle t off send=api:SECRET
        """, env={"ADDRESS": f"{web.url}/SECRET"})
    (tmp_path / "token").write_text("{hunter2")
    running.until(lambda: stored(daemon, "t"))
    daemon.ok("tap", id="t")
    running.until(lambda: all(note(daemon, name) for name in "abcdefght"))
    for text in ["stat a url=SECRET", "stat a url=http://h/ password= SECRET",
                 "stat a url=http://h/a SECRET", "stat a url:='\"http://h/SECRET\" +'"]:
        running.save(text, "stays as it was")
    daemon.ok("save")
    public = str(daemon.ok("dump")) + daemon.log() + "".join(
        path.read_text(errors="replace") for path in (tmp_path / "state").iterdir())
    assert "SECRET" not in public + running.log() and "hunter2" not in public
    for pid in [running.process.pid, *running.descendants()]:
        assert b"SECRET" not in Path(f"/proc/{pid}/cmdline").read_bytes()


def test_data_is_never_syntax_in_an_address_or_a_header(daemon, driven, web, tmp_path):
    web.pages.update({"/data": {"q": "a&b=c/../d #@e", "h": "x\r\nX-Evil: 1", "up": ".."},
                      "/find": "1"})
    running = driven(daemon, rf"""
        server api url={web.url}
        source s url=api:data
        stat query url:='"api:find?q=\($s.q)"'
        stat header url=api:header header:='"X-A: \($s.h)"'
        stat up url:='"{web.url}/a/\($s.up)/b"'
        """)
    running.until(lambda: shown(daemon, "query") == "1" and note(daemon, "header"))
    assert "line break" in note(daemon, "header") and ".." in note(daemon, "up")
    assert [request.path for request in web.requests] == [
        "/data", "/find?q=a%26b%3Dc%2F..%2Fd%20%23%40e"]


def test_a_name_lookup_that_hangs_blocks_nothing(start_plain, driven, web, hanging_lookup):
    daemon = start_plain()
    web.pages["/"] = "1"
    running = driven(daemon, f"""stat web url=http://hangs.invalid/
                                 stat broker url=mqtt://hangs.invalid/topic
                                 stat good url={web.url}""",
                     env={"LD_PRELOAD": str(hanging_lookup), "no_proxy": "*"})
    running.until(lambda: shown(daemon, "good") == "1")
    running.until(lambda: len(os.listdir(f"/proc/{running.process.pid}/task")) == 3)
    web.pages["/"] = "2"
    running.advance("1m")
    running.until(lambda: shown(daemon, "good") == "2" and note(daemon, "web") == "timed out")
    running.save("stat good 3")


def test_send_posts_a_change_and_a_failure_takes_it_back(start, driven, web):
    daemon = start(size="640x360")
    web.pages.update({"/state": {"on": False}, "/set": "", "/ring": ""})
    running = driven(daemon, f"""
        server api url={web.url} token=t
        toggle lamp url=api:state value:=.on send=api:set body='{{on: $value, was: .on}}'
        stepper heat 20 send=api:nowhere
        button bell send=api:ring
        """)
    running.until(lambda: stored(daemon, "lamp").get("value") is False)
    web.pages["/state"] = {"on": True}
    daemon.batch([{"op": "tap", "id": "lamp"}, {"op": "tap", "id": "heat", "part": "+"},
                  {"op": "tap", "id": "bell"}])
    running.until(lambda: note(daemon, "heat") == "not found (404)")
    running.until(lambda: web.count("/state") == 2 and web.count("/ring"))
    posts = {request.path: request for request in web.requests if request.method == "POST"}
    assert posts["/set"].body == b'{"on":true,"was":false}' and posts["/nowhere"].body == b"21"
    assert posts["/set"].headers["Content-Type"] == "application/json"
    assert posts["/set"].headers["Authorization"] == "Bearer t" and posts["/ring"].body == b""
    assert stored(daemon, "heat")["value"] == 20 and stored(daemon, "lamp")["value"] is True
