import errno
import logging
import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from unittest.mock import Mock
from urllib.parse import quote

import av
import pytest

from cakeref.sources import ConnectionState, SourceError, SourceKind, open_source, redact, stream
from tests.sources.media import card, difference
from tests.sources.servers import CameraServer, until

PASSWORD = "s3cr@t/#+ č"


@pytest.fixture(params=["http", "rtsp", "https", "rtsps"])
def server(request):
    threads = set(threading.enumerate())
    server = CameraServer(request.param, card())
    if server.scheme.endswith("s"):
        stream.trust_address(server.url())
    yield server
    server.stop()
    until(lambda: set(threading.enumerate()) <= threads)


def shows(source, image):
    return (frame := source.newest()) is not None and difference(frame.image, image) < 6


def test_a_stream_gives_its_frames_to_every_reader(server):
    with open_source(server.url()) as source, ThreadPoolExecutor(2) as pool:
        source.wait()
        for frames in pool.map(lambda _: list(islice(source, 4)), range(2)):
            assert [frame.time for frame in frames] == sorted({frame.time for frame in frames})
            assert difference(frames[-1].image, card()) < 6
        assert (source.kind, source.live, source.connection, source.progress) == (
            SourceKind.STREAM,
            True,
            ConnectionState.LIVE,
            None,
        )
        assert source.mode.startswith("160x96")
    assert source.connection is ConnectionState.CLOSED
    assert list(source) == []


def test_a_slow_reader_gets_the_newest_frame(server):
    with open_source(server.url()) as source:
        frames = iter(source)
        next(frames)
        server.image = 255 - card()
        until(lambda: shows(source, server.image))
        assert difference(next(frames).image, server.image) < 6


def test_it_reconnects_and_the_same_loop_goes_on(server):
    with open_source(server.url()) as source:
        frames = iter(source)
        before = next(frames)
        server.stop()
        until(lambda: source.connection is ConnectionState.LOST)
        assert source.name in source.connection_error
        server.image = 255 - card()
        server.start()
        until(lambda: shows(source, server.image))
        assert next(frames).time > before.time
        assert (source.connection, source.connection_error) == (ConnectionState.LIVE, None)
        assert len(source.warnings) == 1


def test_a_stalled_stream_times_out_and_comes_back(server, monkeypatch):
    monkeypatch.setattr(stream, "READ_SECONDS", 0.3)
    with open_source(server.url()) as source:
        source.wait()
        server.sending.clear()
        until(lambda: source.connection is ConnectionState.LOST)
        server.sending.set()
        until(lambda: source.connection is ConnectionState.LIVE)


def test_a_server_that_never_sends_times_out(server, monkeypatch):
    monkeypatch.setattr(stream, "OPEN_SECONDS", 0.3)
    monkeypatch.setattr(stream, "READ_SECONDS", 0.3)
    server.sending.clear()
    with open_source(server.url()) as source, pytest.raises(SourceError, match="did not answer in time"):
        source.wait()


@pytest.mark.parametrize("typed", [PASSWORD, quote(PASSWORD, safe="")])
def test_a_password_works_as_typed_and_is_never_shown(server, typed):
    server.login = f"ada:{PASSWORD}"
    with open_source(server.url(f"ada:{typed}")) as source:
        source.wait()
    assert source.name == server.url("ada:***")
    assert source.identity == server.url()


def test_a_refused_password_is_in_no_error_and_no_log(server, capfd, caplog):
    server.login = "ada:another"
    caplog.set_level(logging.DEBUG)
    av.logging.restore_default_callback()
    av.logging.set_libav_level(av.logging.TRACE)
    with open_source(server.url(f"ada:{PASSWORD}")) as source, pytest.raises(SourceError, match="refused") as caught:
        source.wait()
    said = [*traceback.format_exception(caught.value), *capfd.readouterr(), caplog.text, source.connection_error]
    assert "s3cr" not in "".join(said)


def test_wrong_addresses_have_their_cause(server):
    causes = {
        "/nothing": "no stream at this address.*/video",
        "/status/400": "rejected the request",
        "/status/405": "rejected the request",
        "/status/429": "rejected the request",
        "/status/503": "busy or has failed",
    } | ({"/": "web page.*/video"} if server.scheme.startswith("http") else {})
    for path, cause in causes.items():
        with open_source(server.url(path=path)) as source, pytest.raises(SourceError, match=cause):
            source.wait()
    server.stop()
    with open_source(server.url()) as source, pytest.raises(SourceError, match="camera app running"):
        source.wait()


def test_a_mix_up_of_plain_and_encrypted_names_the_right_beginning(server):
    wrong = server.scheme[:4] if server.scheme.endswith("s") else f"{server.scheme}s"
    with (
        open_source(server.url().replace(server.scheme, wrong)) as source,
        pytest.raises(SourceError, match=f"Begin the address with {server.scheme}://"),
    ):
        source.wait()


@pytest.mark.parametrize("server", ["http"], indirect=True)
def test_an_http_camera_that_is_asked_for_rtsp_is_recognised(server):
    url = server.url().replace("http", "rtsp")
    with open_source(url) as source, pytest.raises(SourceError, match="not an RTSP stream"):
        source.wait()


@pytest.mark.parametrize("scheme", ["http", "rtsp", "https", "rtsps"])
@pytest.mark.parametrize(
    ("from_ffmpeg", "from_python", "cause"),
    [
        (errno.EIO, socket.gaierror(socket.EAI_NONAME, "unknown"), "no device has this name"),
        (errno.ENETUNREACH, OSError(errno.ENETUNREACH, "unreachable"), "on the same network"),
        (errno.EHOSTUNREACH, OSError(errno.EHOSTUNREACH, "no route"), "on the same network"),
        (errno.EACCES, OSError(errno.EACCES, "denied"), "firewall"),
        (errno.EIO, OSError(errno.EIO, "Input/output error"), "broke off the connection"),
    ],
)
def test_faults_of_the_network_have_their_cause(monkeypatch, scheme, from_ffmpeg, from_python, cause):
    monkeypatch.setattr(av, "open", lambda *_, **__: av.error.err_check(-from_ffmpeg))
    monkeypatch.setattr(socket, "getaddrinfo", Mock(side_effect=from_python))
    with open_source(f"{scheme}://ada:s3cret@127.0.0.1/video") as source, pytest.raises(SourceError, match=cause):
        source.wait()
    assert "s3cret" not in source.connection_error


@pytest.mark.parametrize("typed", ["http://", "http://127.0.0.1:80a/video", "https://127.0.0.1:99999", "rtsp://[::1/v"])
def test_an_address_with_no_host_or_a_bad_port_is_refused(typed):
    with pytest.raises(SourceError, match="mistyped"):
        open_source(typed)


@pytest.mark.parametrize("typed", ["rstp://ada:s3cret@127.0.0.1/v", "ada:s3cret@127.0.0.1/v", "rtsp:/ada:s3cret@x/v"])
def test_a_mistyped_address_is_refused_without_its_password(typed):
    with pytest.raises(SourceError) as caught:
        open_source(typed)
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("rtsp://ada:p@ss:w/rd@cam:554/live", "rtsp://ada:***@cam:554/live"),
        ("http://:pin@cam/", "http://:***@cam/"),
        ("http://cam:8080/video?user=ada&pwd=x1&size=2", "http://cam:8080/video?user=ada&pwd=***&size=2"),
        ("from http://a:1@one/ to http://b:2@two/", "from http://a:***@one/ to http://b:***@two/"),
        ("http://cam:8080/video", "http://cam:8080/video"),
        (r"C:\photos\table@2x.png", r"C:\photos\table@2x.png"),
    ],
)
def test_redaction(text, shown):
    assert redact(text) == shown
