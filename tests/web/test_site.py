import logging
import socket
import ssl
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from cakeref.errors import CakerefError
from cakeref.sources import PhoneFeed
from cakeref.web import players_page, site
from cakeref.web.server import PhoneServer
from tests.web.phones import PATIENCE, Events, fetch, wait_for

GETS = ["", "static/common.js", "events", "vacancy", "form", "close-up", "character", "report", "nothing"]


def parts(link):
    address = urlsplit(link)
    return f"{address.scheme}://{address.netloc}", address.path.strip("/")


def raw(link):
    address = urlsplit(link)
    return socket.create_connection((address.hostname, address.port), PATIENCE)


def test_every_route_is_refused_without_its_own_key(fouled):
    (camera, camera_key), (players, players_key) = parts(fouled.camera), parts(fouled.players)
    assert len(camera_key) >= 22 and camera_key != players_key
    for origin, key, other in ((camera, camera_key, players_key), (players, players_key, camera_key)):
        for prefix in ("", f"/{other}", f"/{key[:-1]}", f"/{key}x", "/%C4%8D"):
            assert {fetch(f"{origin}{prefix}/{path}").status for path in GETS} == {403}
            assert {fetch(f"{origin}{prefix}/{path}", b"{}").status for path in ("frame", "photo", "input")} == {403}
    assert not fouled.server.visitors.anybody


def test_each_key_opens_only_its_own_routes(fouled):
    assert [fetch(fouled.players + path, b"").status for path in ("frame", "photo")] == [404, 404]
    assert [fetch(fouled.camera + path).status for path in ("events", "report")] == [404, 404]
    assert fetch(fouled.players + "static/..%2Fsite.py").status == 404
    assert fetch(fouled.players.rstrip("/")).headers["Location"] == urlsplit(fouled.players).path


def test_another_host_or_origin_is_refused(fouled):
    origin, _ = parts(fouled.players)
    assert fetch(fouled.players, Host="cakeref.invalid").status == 403
    for other in ("null", "http://cakeref.invalid", parts(fouled.camera)[0]):
        assert fetch(f"{fouled.players}input", b"{}", Origin=other).status == 403
    assert fetch(f"{fouled.players}input", b"{}", Origin=origin).status == 400


def test_new_codes_shut_out_the_old_ones_and_end_their_streams(fouled):
    old = fouled.server.links
    with Events(old.players) as events:
        events.until()
        fouled.server.new_codes()
        assert list(events.states()) == []
    assert [fetch(link).status for link in (*old, *fouled.server.links)] == [403, 403, 200, 200]
    assert "Naskenujte" in fetch(old.players, Accept="text/html", Accept_Language="cs").text


def test_every_reply_has_the_policies_and_a_stated_type(fouled, monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_, **__: ("text/plain", None))
    types = {"": "text/html", "static/players.js": "text/javascript", "static/common.css": "text/css"}
    for path, kind in {**types, "nothing": "text/plain"}.items():
        headers = fetch(fouled.players + path).headers
        assert headers.get_content_type() == kind and headers["Referrer-Policy"] == "no-referrer"
        assert "default-src 'none'" in (policy := headers["Content-Security-Policy"]) and "unsafe" not in policy


def test_no_key_reaches_a_log_or_the_report(fouled, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    key = parts(fouled.players)[1]
    with raw(fouled.players) as connection:
        connection.sendall(f"GET /{key}/ broken\x01 HTTP/9\r\n\r\n".encode())
        assert b" 400 " in connection.recv(100)
    said = fetch(f"{fouled.players}report").text + caplog.text + "".join(capfd.readouterr())
    assert "Ada" in said and key not in said


def test_tls_on_the_players_port_fails_rather_than_hangs(fouled):
    with raw(fouled.players) as connection, pytest.raises((ssl.SSLError, ConnectionError)):
        ssl.create_default_context().wrap_socket(connection, server_hostname="127.0.0.1")


def test_requests_beyond_the_limit_are_refused_for_a_while(fouled, monkeypatch):
    monkeypatch.setattr(site, "REQUESTS_AT_ONCE", 3)
    monkeypatch.setattr(site, "REQUESTS_A_SECOND", 0)
    assert [fetch(fouled.players).status for _ in range(5)] == [200, 200, 200, 429, 429]
    monkeypatch.setattr(site, "REQUESTS_A_SECOND", 10**6)
    assert fetch(fouled.players).status == 200


def test_one_page_too_many_is_told_why_until_another_closes(fouled):
    with ExitStack() as stack:
        pages = [stack.enter_context(Events(fouled.players)) for _ in range(players_page.MOST_PAGES)]
        assert fouled.server.visitors.players == players_page.MOST_PAGES
        refused = fetch(f"{fouled.players}events")
        assert refused.status == 503 and "The limit is 16." in refused.text
        pages[0].reply.close()
        pages[0].connection.close()
        wait_for(lambda: fetch(f"{fouled.players}vacancy").status == 204)


def test_silent_connections_make_way_for_a_player(fouled, monkeypatch):
    monkeypatch.setattr(site, "MOST_CONNECTIONS", 4)
    with ExitStack() as stack:
        silent = []
        for _ in range(6):
            silent.append(stack.enter_context(raw(fouled.players)))
            assert fetch(fouled.players).status == 200
        assert silent[0].recv(1) == b""


def test_a_second_server_takes_other_ports(fouled):
    with PhoneServer(fouled.server.address, PhoneFeed(), pytest.fail) as second:
        assert parts(second.links.players)[0] != parts(fouled.players)[0]
        assert fetch(second.links.camera).status == 200


def test_an_address_that_cannot_be_used_is_named(monkeypatch):
    async def refuse(*_):
        raise OSError

    monkeypatch.setattr(site.Site, "_listen", refuse)
    with pytest.raises(CakerefError, match="cannot listen at 127.0.0.1"):
        PhoneServer("127.0.0.1", PhoneFeed(), pytest.fail)
